"""paperparts takes academic papers apart. `paperparts.parse("paper.pdf")` returns a Document."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from paperparts.core.document import Document as Document
    from paperparts.core.errors import PaperpartsError as PaperpartsError
    from paperparts.core.labels import Label as Label
    from paperparts.corpus.outputs import save as save
    from paperparts.corpus.parse_many import parse_many as parse_many
    from paperparts.evaluation.layout import evaluate_layout as evaluate_layout
    from paperparts.formats.chunks import chunks as chunks
    from paperparts.formats.document_json import load as load
    from paperparts.formats.markdown import to_markdown as to_markdown
    from paperparts.pipeline import parse as parse
    from paperparts.synth.dataset import synthesize as synthesize
    from paperparts.synth.settings import SynthSettings as SynthSettings
    from paperparts.training.lines.settings import LineSettings as LineSettings
    from paperparts.training.lines.train import train_lines as train_lines
else:
    # Names load on first use, so that importing the package costs nothing.
    _MODULES = {
        "Document": "core.document",
        "PaperpartsError": "core.errors",
        "Label": "core.labels",
        "save": "corpus.outputs",
        "parse_many": "corpus.parse_many",
        "evaluate_layout": "evaluation.layout",
        "chunks": "formats.chunks",
        "load": "formats.document_json",
        "to_markdown": "formats.markdown",
        "parse": "pipeline",
        "synthesize": "synth.dataset",
        "SynthSettings": "synth.settings",
        "LineSettings": "training.lines.settings",
        "train_lines": "training.lines.train",
    }

    def __getattr__(name):
        if name not in _MODULES:
            raise AttributeError(f"module 'paperparts' has no attribute '{name}'")
        return getattr(import_module(f"paperparts.{_MODULES[name]}"), name)

    def __dir__():
        return list(_MODULES)
