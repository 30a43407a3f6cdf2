"""The command that an assistant runs to reach memory."""

import signal
from typing import Annotated

import typer

from everwhen.cli import local, options
from everwhen.hosting.settings import load_settings
from everwhen.hosting.telemetry import logs


def mcp(
    space: Annotated[
        str | None, typer.Option(metavar="NAME", help="The memory to use. By default, the setting mcp_space.")
    ] = None,
    also: Annotated[
        list[str] | None, typer.Option(metavar="NAME", help="A further space, to read only. May be repeated.")
    ] = None,
    data: options.Data = None,
    address: options.Address = None,
) -> None:
    """Serve MCP on standard input and output."""
    import asyncio

    from everwhen.gateway.backends import FoundServer
    from everwhen.gateway.scope import Scope
    from everwhen_client.transport import RelayTransport

    settings = load_settings(data=data, address=address, mcp_space=space)
    logs.configure(settings, as_json=settings.log_format == "json")
    # There is nothing to save, and an orderly exit would wait for the thread that reads standard input.
    for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        signal.signal(number, signal.SIG_DFL)
    # The server starts while the SDK loads.
    server = FoundServer(lambda: local.reach(settings))
    from everwhen.gateway.mcp_server import serve_stdio

    async def serve() -> None:
        transport = RelayTransport(server, None)
        try:
            await serve_stdio(Scope(transport, settings.mcp_space, also or (), masks_secrets=settings.mcp_mask_secrets))
        finally:
            await server.close()

    asyncio.run(serve())
