"""The command's entry point: finds the subcommand, and turns errors into one message."""

import os
import shlex
import signal
import sys
import threading
import warnings
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, nullcontext
from typing import Annotated

from cyclopts import App, Parameter

from regionkit import __version__
from regionkit._base.errors import RefusalError
from regionkit._base.tables import printable
from regionkit.cli.reporting import COMMAND_LINE

# Each is imported only when it runs.
COMMANDS = {
    "demo": "Run every core on a generated scene.",
    "semantic": "Score semantic masks: mIoU and its relatives.",
    "foreground": "Score foreground maps: E, S, F, weighted F and MAE.",
    "video": "Score object masks in videos: J, F and J&F.",
    "segment": "Split one photo into regions.",
    "propose": "Propose object boxes for photos.",
    "recall": "Score proposals against annotated objects.",
    "fit": "Fit the ranking of proposals to your own labelled photos.",
    "consensus": "Merge people's or detectors' boxes, and measure agreement.",
    "masks": "Merge several people's masks into one set.",
}


def main(arguments: list[str] | None = None) -> None:
    """Run `regionkit` with `arguments`, by default those of this process."""
    app = App(
        name="regionkit",
        help="Score, propose and agree on image regions.",
        version=__version__,
        default_parameter=Parameter(negative=()),
        suppress_keyboard_interrupt=False,
        result_action="return_value",
    )
    for name, summary in COMMANDS.items():
        app.command(f"regionkit.cli.{name}:{name}", help=summary)

    @app.meta.default
    def run(
        *tokens: Annotated[str, Parameter(show=False, allow_leading_hyphen=True)],
        traceback: Annotated[bool, Parameter(help="Show where an error came from.")] = False,
    ) -> None:
        with warnings.catch_warnings(), _unwinding_on_sigterm():
            warnings.showwarning = _show_warning
            with nullcontext() if traceback else _as_one_message():
                app(tokens)

    COMMAND_LINE.set(shlex.join(["regionkit", *(sys.argv[1:] if arguments is None else arguments)]))
    app.meta(arguments)


def _show_warning(message: Warning | str, *_: object, **__: object) -> None:
    print(f"regionkit: warning: {printable(str(message))}", file=sys.stderr)


class _Terminated(KeyboardInterrupt):
    """SIGTERM, which stops a run as Ctrl-C does."""


def _terminate(*_: object) -> None:
    signal.signal(signal.SIGTERM, signal.SIG_IGN)  # `timeout` sends it twice
    raise _Terminated


@contextmanager
def _unwinding_on_sigterm() -> Iterator[None]:
    """Let a terminated run delete its drafts and save its photos."""
    with ExitStack() as stack:
        if threading.current_thread() is threading.main_thread():  # no other may set a handler
            stack.callback(signal.signal, signal.SIGTERM, signal.signal(signal.SIGTERM, _terminate))
        yield


@contextmanager
def _as_one_message() -> Iterator[None]:
    try:
        yield
    except BrokenPipeError:  # the reader, such as `head`, has seen enough
        os._exit(141)
    except (RefusalError, OSError, ImportError) as error:
        sys.exit(f"regionkit: {printable(str(error))}")
    except MemoryError:
        sys.exit("regionkit: out of memory; fewer --workers need less")
    except _Terminated:
        print("regionkit: terminated", file=sys.stderr, flush=True)
        os._exit(143)
    except KeyboardInterrupt:
        print("regionkit: interrupted", file=sys.stderr, flush=True)
        os._exit(130)  # a normal exit would wait for threads that are inside a core
    except Exception as error:
        sys.exit(
            f"regionkit: internal error: {printable(repr(error))}. This is a bug in regionkit; "
            "--traceback shows where it is"
        )
