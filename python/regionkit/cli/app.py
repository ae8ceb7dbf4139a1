"""The command's entry point: finds the subcommand, and turns errors into one message."""

import os
import sys

from cyclopts import App, Parameter

# Each is imported only when it runs.
COMMANDS = {
    "demo": "Run every core on a generated scene.",
    "semantic": "Score semantic masks: mIoU and its relatives.",
    "foreground": "Score foreground maps: E, S, F, weighted F and MAE.",
    "segment": "Split one photo into regions.",
    "propose": "Propose object boxes for photos.",
    "recall": "Score proposals against annotated objects.",
    "consensus": "Merge several people's boxes into one set.",
}


def _version() -> str:
    from importlib.metadata import version

    return version("regionkit")


def main(arguments: list[str] | None = None) -> None:
    """Run `regionkit` with `arguments`, by default those of this process."""
    app = App(
        name="regionkit",
        help="Score, propose and agree on image regions.",
        version=_version,
        default_parameter=Parameter(negative=()),
        suppress_keyboard_interrupt=False,
        result_action="return_value",
    )
    for name, summary in COMMANDS.items():
        app.command(f"regionkit.cli.{name}:{name}", help=summary)
    try:
        app(arguments)
    except BrokenPipeError:  # the reader, such as `head`, has seen enough
        os._exit(141)
    except (ValueError, TypeError, OSError, ImportError) as error:
        sys.exit(f"regionkit: {error}")
    except MemoryError:
        sys.exit("regionkit: out of memory; fewer --workers need less")
    except KeyboardInterrupt:
        print("regionkit: interrupted", file=sys.stderr, flush=True)
        os._exit(130)  # a normal exit would wait for threads that are inside a core
