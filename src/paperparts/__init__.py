"""paperparts takes academic papers apart. `paperparts.parse("paper.pdf")` returns a Document."""

from importlib import import_module
from typing import TYPE_CHECKING

from paperparts.core.version import VERSION

__version__ = VERSION

if TYPE_CHECKING:
    from paperparts.core.document import Document as Document
    from paperparts.core.errors import PaperpartsError as PaperpartsError
    from paperparts.core.labels import Label as Label
    from paperparts.corpus.arxiv.fetch import fetch as fetch
    from paperparts.corpus.arxiv.selection import Selection as Selection
    from paperparts.corpus.dataset.build import build_dataset as build_dataset
    from paperparts.corpus.dataset.settings import DatasetSettings as DatasetSettings
    from paperparts.corpus.outputs import save as save
    from paperparts.corpus.parse_many import parse_many as parse_many
    from paperparts.corpus.tokenize import decode_many as decode_many
    from paperparts.corpus.tokenize import encode_many as encode_many
    from paperparts.evaluation.layout import evaluate_layout as evaluate_layout
    from paperparts.evaluation.tokenizer.evaluate import evaluate_tokenizer as evaluate_tokenizer
    from paperparts.evaluation.tokenizer.settings import ScoreSettings as ScoreSettings
    from paperparts.formats.chunks import chunks as chunks
    from paperparts.formats.document_json import load as load
    from paperparts.formats.figures.any_format import read_dataset as read_dataset
    from paperparts.formats.markdown import to_markdown as to_markdown
    from paperparts.pipeline import parse as parse
    from paperparts.synth.dataset import synthesize as synthesize
    from paperparts.synth.settings import SynthSettings as SynthSettings
    from paperparts.tokenizer.codec import load_tokenizer as load_tokenizer
    from paperparts.tokenizer.tokens import Tokens as Tokens
    from paperparts.training.lines.settings import LineSettings as LineSettings
    from paperparts.training.lines.train import train_lines as train_lines
    from paperparts.training.mdt.settings import MdtSettings as MdtSettings
    from paperparts.training.mdt.train import train_mdt as train_mdt
    from paperparts.training.tokenizer.settings import TokenizerSettings as TokenizerSettings
    from paperparts.training.tokenizer.train import train_tokenizer as train_tokenizer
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
        "fetch": "corpus.arxiv.fetch",
        "Selection": "corpus.arxiv.selection",
        "build_dataset": "corpus.dataset.build",
        "DatasetSettings": "corpus.dataset.settings",
        "read_dataset": "formats.figures.any_format",
        "load_tokenizer": "tokenizer.codec",
        "Tokens": "tokenizer.tokens",
        "TokenizerSettings": "training.tokenizer.settings",
        "train_tokenizer": "training.tokenizer.train",
        "evaluate_tokenizer": "evaluation.tokenizer.evaluate",
        "ScoreSettings": "evaluation.tokenizer.settings",
        "MdtSettings": "training.mdt.settings",
        "train_mdt": "training.mdt.train",
        "encode_many": "corpus.tokenize",
        "decode_many": "corpus.tokenize",
    }

    def __getattr__(name):
        if name not in _MODULES:
            raise AttributeError(f"module 'paperparts' has no attribute '{name}'")
        return getattr(import_module(f"paperparts.{_MODULES[name]}"), name)

    def __dir__():
        return list(_MODULES)
