"""The `everwhen` command. Results go to standard output; progress, notices and errors to standard error."""

import atexit
import gc
import os
import signal
import sys


def main() -> None:
    # At the default, collections take a tenth of the start, and those at the exit a quarter of a short command.
    gc.set_threshold(20_000)
    atexit.register(gc.freeze)
    # gRPC's own log lines would repeat, less clearly, what the errors say.
    os.environ.setdefault("GRPC_VERBOSITY", "NONE")
    # As exits, these run the clean-ups, which stop a throw-away server and delete its store.
    for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        if signal.getsignal(number) != signal.SIG_IGN:
            signal.signal(number, lambda received, _: sys.exit(128 + received))
    from everwhen.cli.app import app
    from everwhen.cli.output import complain
    from everwhen_client.errors import EverwhenError

    try:
        app(prog_name="everwhen")
    except EverwhenError as error:
        complain(f"error: {error}", "red")
        sys.exit(1)
