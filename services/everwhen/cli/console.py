"""`everwhen console`."""

import webbrowser
from typing import Annotated
from urllib.parse import urlencode

import typer

from everwhen.cli import local, options
from everwhen.cli.output import complain, show_json
from everwhen.hosting.data_folder import DataFolder
from everwhen.hosting.settings import DEFAULT_HTTP_PORT, DEFAULT_PORT, Settings, load_settings
from everwhen_client.errors import SetupError
from everwhen_client.ownership import listeners


def _http_address(settings: Settings) -> str:
    address, folder = local.find_or_start(settings), DataFolder(settings.data)
    if (server := folder.running_server()) and folder.is_served_at(address):
        if server.http_address is None:
            advice = "Run `everwhen stop`, and then this again with EVERWHEN_HTTP_PORT set"
            raise SetupError(f"the local server has no HTTP port. {advice}")
        return server.http_address
    # This account's server on the default ports, which was started with another data folder.
    usual = f"127.0.0.1:{settings.http_port or DEFAULT_HTTP_PORT}"
    if address == f"127.0.0.1:{DEFAULT_PORT}" and listeners.is_own(address) and listeners.is_own(usual):
        return usual
    raise SetupError(f"the server at {address} is not this data folder's. Its console is at / on its HTTP port")


def console(
    space: options.Space = "default",
    opens: Annotated[
        bool, typer.Option("--open/--no-open", help="Open it in a browser, or only print the URL.")
    ] = True,
    data: options.Data = None,
    as_json: options.Json = False,
) -> None:
    """Open the web console: see what the memory believes, and put it right."""
    settings = load_settings(data=data)
    host = _http_address(settings)
    url = f"{'https' if settings.tls_cert else 'http'}://{host}/#/overview?{urlencode({'space': space})}"
    if as_json:
        show_json({"url": url})
    else:
        print(url, flush=True)
    if opens and not as_json and not webbrowser.open(url):
        complain("No browser could be started. Open that address in one.", "dim")
