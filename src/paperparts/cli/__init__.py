"""The command line: a thin module for each command, loaded when it is called."""

import os
import sys
import warnings
from typing import TYPE_CHECKING

from paperparts.core.errors import PaperpartsError

if TYPE_CHECKING:
    from cyclopts import App

# The help texts stand here, so that listing the commands loads none of them.
_COMMANDS = {
    "parse": ("parse", "Turn PDFs and scans into layout, Markdown and figures.", "papers/ --out parsed/"),
    "synth": ("synth", "Generate synthetic papers with exact labels.", "--papers 100 --seed 0 --out synthetic/"),
    "fetch": ("fetch", "Download papers from arXiv, with their licences.", "2210.11248 hep-th/9901001 --out papers/"),
    "dataset": ("dataset", "Build a figure dataset from parsed papers.", "parsed/ --out figures/"),
    "encode": ("encode", "Turn images into tokens.", "figure.png --out tokens/"),
    "decode": ("decode", "Turn tokens back into images.", "tokens/figure.npz --out images/"),
    "train": ("app", "Train a model.", "lines --out run/"),
    "evaluate": ("app", "Score layout, contents or a tokenizer.", "layout synthetic/test.json"),
}
_INTERRUPTED = 130


def command_line() -> "App":
    from cyclopts import App, Parameter  # not at the top, since every worker process imports this module

    app = App(name="paperparts", help="Takes academic papers apart.", default_parameter=Parameter(negative_iterable=()))
    for name, (attribute, summary, example) in _COMMANDS.items():
        text = f"{summary}\n\nExample: `paperparts {name} {example}`\n\nAfter a stop, run the same command again."
        app.command(f"paperparts.cli.{name}:{attribute}", name=name, help=text)
    return app


def main() -> None:
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # before NumPy starts a spinning thread for each core
    sys.stdout.reconfigure(errors="backslashreplace")  # type: ignore[union-attr]  # the locale may lack a name's letters
    warnings.formatwarning = lambda message, *_: f"paperparts: {message}\n"
    try:
        command_line()()
    except PaperpartsError as error:
        sys.exit(f"paperparts: {error}")
    except OSError as error:
        sys.exit(f"paperparts: {error.filename}: {error.strerror}" if error.filename else f"paperparts: {error}")
    except KeyboardInterrupt:
        sys.exit(_INTERRUPTED)
