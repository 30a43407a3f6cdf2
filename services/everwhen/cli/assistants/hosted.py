"""Connecting an assistant that runs in its maker's cloud, and so reaches the local server through a tunnel."""

from dataclasses import dataclass
from pathlib import Path

from everwhen.cli import local
from everwhen.cli.assistants.catalogue import AssistantName
from everwhen.cli.output import complain, exit_with_json, say, show_json
from everwhen.hosting import publication
from everwhen.hosting.auth import oauth
from everwhen.hosting.data_folder import DataFolder, RunningServer
from everwhen.hosting.publication import Publication
from everwhen.hosting.settings import DEFAULT_HTTP_PORT, DEFAULT_PORT, Settings, load_settings, reveal
from everwhen_client import Client
from everwhen_client.errors import SetupError, invalid


@dataclass(frozen=True)
class HostedAssistant:
    title: str
    where: str


HOSTED = {
    AssistantName.CHATGPT: HostedAssistant(
        "ChatGPT", "turn on developer mode in the settings for apps and connectors, and create one that uses OAuth"
    ),
    AssistantName.CLAUDE_AI: HostedAssistant("claude.ai", "open Settings > Connectors, and add a custom connector"),
}


def connect(assistant: AssistantName, url: str, space: str, data: Path | None, as_json: bool) -> None:
    try:
        url = oauth.origin(url)
    except ValueError as error:
        raise invalid("--url", str(error)) from None
    settings = load_settings(data=data)
    _check(settings, url)
    folder, earlier = DataFolder(settings.data), publication.read(settings.data)
    server = folder.running_server()
    kept = Publication(
        public_url=url, http_port=_http_port(settings, server, earlier), keys=earlier.keys if earlier else {}
    )
    if server and server.public_url == url and server.http_address:
        publication.write(folder.path, kept)
    else:
        server = _serve(settings, kept, earlier)
    with Client(server.address, folder.credential()) as client:
        key = client.create_key("reviewer", name=assistant.value, spaces=[space])
    kept.keys.setdefault(assistant.value, []).append(key.id)
    publication.write(folder.path, kept)

    target, connector = f"{'https' if settings.tls_cert else 'http'}://{server.http_address}", f"{url}/mcp/{space}"
    if as_json:
        found = {"tunnel_target": target, "connector_url": connector, "key": key.secret, "key_id": key.id}
        show_json({"assistant": assistant, "space": space, "outcome": "added", **found})
    else:
        _show_steps(HOSTED[assistant], url, target, connector, key.secret or "")
        say(f'It will share the space "{space}" with your other assistants, while the server and the tunnel run.')
    if earlier and earlier.public_url != url:
        complain(f"note: what was connected under {earlier.public_url} must be connected again.")
    complain("note: the server now needs a credential. The commands and `everwhen mcp` have one; programs need a key.")


def _show_steps(chosen: HostedAssistant, url: str, target: str, connector: str, key: str) -> None:
    for step, value in (
        (f"1. Have your tunnel forward {url} to:", target),
        (f"2. In {chosen.title}, {chosen.where}. Leave the client's id and secret empty. Its URL is:", connector),
        ("3. Paste this key into the page that opens, and choose Allow. It cannot be shown again:", key),
    ):
        say(step)
        print(f"\n   {value}\n", flush=True)


def remove(assistant: AssistantName, data: Path | None, as_json: bool) -> None:
    """Revoke its keys. After the last assistant, the server gives up the URL."""
    settings = load_settings(data=data)
    folder, kept = DataFolder(settings.data), publication.read(settings.data)
    key_ids = kept.keys.get(assistant.value, []) if kept else []
    if kept and key_ids:
        others = {name: ids for name, ids in kept.keys.items() if name != assistant}
        rest = kept.model_copy(update={"keys": others}) if others else None
        _check(settings, None)
        with Client(local.find_or_start(settings), folder.credential()) as client:
            for key_id in key_ids:
                client.revoke_key(key_id)
        if rest:
            publication.write(folder.path, rest)
        else:
            _serve(settings, None, kept)
    title = HOSTED[assistant].title
    exit_with_json(
        {"assistant": assistant, "outcome": "removed" if key_ids else "absent", "revoked": key_ids}, wanted=as_json
    )
    say(f"Revoked the access of {title}. The memory itself is kept." if key_ids else f"{title} is not connected.")


def _check(settings: Settings, url: str | None) -> None:
    """Refuse what the data folder could not bring about."""
    if (found := local.find_server(settings)) and not DataFolder(settings.data).is_served_at(found):
        raise SetupError(f"the server at {found} is not this data folder's; set public_url there, and make a key")
    if url is None:
        return
    if settings.oidc_issuer:
        raise SetupError("oidc_issuer is set, so assistants sign in with that provider, and need only public_url")
    if settings.public_url not in (None, url):
        raise SetupError(f"the setting public_url is {settings.public_url}; pass that as --url, or take it out")
    if settings.http_port == 0:
        raise SetupError("a tunnel needs an HTTP port, so http_port must not be 0")


def _http_port(settings: Settings, server: RunningServer | None, earlier: Publication | None) -> int:
    """The same as before wherever that can be, since a tunnel points at it."""
    if settings.http_port:
        return settings.http_port
    if server and server.http_address:
        return int(server.http_address.rpartition(":")[2])
    wishes = [earlier.http_port] if earlier else [DEFAULT_HTTP_PORT] if settings.port == DEFAULT_PORT else []
    return next((port for port in wishes if not local.is_taken(port)), None) or local.free_port()


def _serve(settings: Settings, wanted: Publication | None, earlier: Publication | None) -> RunningServer:
    """Start the server anew, on the gRPC port that it had."""
    folder = DataFolder(settings.data)
    folder.create()
    if server := folder.running_server():
        _check_same_store(settings, server, folder)
        if (port := server.address.rpartition(":")[2]).isdecimal():
            settings = settings.model_copy(update={"port": int(port)})
        complain("Restarting the local server, with the settings of this shell.", "dim")
    # First, so that an assistant that starts the server in between starts the right one.
    publication.write(folder.path, wanted)
    try:
        local.stop_server(folder)
        local.find_or_start(settings)
        if not (server := folder.running_server()):
            raise SetupError(f"the local server has stopped again; see {folder.log}")
    except SetupError:
        publication.write(folder.path, earlier)
        raise
    return server


def _check_same_store(settings: Settings, server: RunningServer, folder: DataFolder) -> None:
    with Client(server.address, folder.credential()) as client:
        database = client.status().database
    if not (reveal(settings.database_url) or "sqlite").startswith(database[:6].lower()):
        raise SetupError(f"the running server uses {database}, and this shell would restart it on another database_url")
