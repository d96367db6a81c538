"""The command line: a thin module for each command, loaded when it is called."""

import os
import sys

from paperparts.core.errors import PaperpartsError

# The help texts stand here, so that listing the commands loads none of them.
_COMMANDS = {
    "parse": ("parse", "Turn PDFs into layout, Markdown and figures.", "parse papers/ --out parsed/"),
    "synth": ("synth", "Generate synthetic papers with exact labels.", "synth --papers 100 --seed 0 --out synthetic/"),
    "fetch": ("fetch", "Download papers from arXiv.", "fetch 2210.11248 hep-th/9901001 --out papers/"),
    "dataset": ("dataset", "Build a figure dataset from parsed papers.", "dataset parsed/ --out figures/"),
    "encode": ("encode", "Turn images into tokens.", "encode figure.png --out tokens/"),
    "decode": ("decode", "Turn tokens back into images.", "decode tokens/figure.npz --out images/"),
    "train": ("app", "Train a model.", "train lines --out run/"),
    "evaluate": ("app", "Score a model against labelled pages.", "evaluate layout synthetic/test.json"),
}
_INTERRUPTED = 130


def main() -> None:
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # before NumPy starts a spinning thread for each core
    from cyclopts import App, Parameter  # not at the top, since every worker process imports this module

    app = App(name="paperparts", help="Takes academic papers apart.", default_parameter=Parameter(negative_iterable=()))
    for name, (attribute, summary, example) in _COMMANDS.items():
        app.command(
            f"paperparts.cli.{name}:{attribute}", name=name, help=f"{summary}\n\nExample: `paperparts {example}`"
        )
    try:
        app()
    except PaperpartsError as error:
        sys.exit(f"paperparts: {error}")
    except OSError as error:
        sys.exit(f"paperparts: {error.filename}: {error.strerror}" if error.filename else f"paperparts: {error}")
    except KeyboardInterrupt:
        sys.exit(_INTERRUPTED)
