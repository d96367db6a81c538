"""Tell diagrams from plots, photographs and examples."""

import re
from pathlib import Path
from typing import Annotated, Literal, NamedTuple

from msgspec import Meta, Struct
from PIL import Image

from paperparts.core.errors import InputError
from paperparts.core.files import read_settings
from paperparts.figure_datasets.axes import axis_ticks
from paperparts.figure_datasets.storage.rows import FigureWord

Share = Annotated[float, Meta(ge=0, le=1)]
Reason = Literal[
    "older_version", "licence", "no_caption", "drop_word", "no_keep_word", "too_dark", "too_white", "axis",
    "duplicate",
]  # fmt: skip

_PAPER_KEEP = (
    "architecture", "model diagram", "overview", "pipeline", "flowchart", "flow-chart", "proposed method", "framework",
    "schem", "network structure", "network diagram",
)  # fmt: skip
_PAPER_DROP = ("exampl", "table", "=", ">", "<", "methods", "comparison", "compare", "ablation")
_KEEP = (
    *_PAPER_KEEP, "diagram", "flow chart", "workflow", "illustrat", "process", "procedure", "module", "block", "layer",
    "encoder", "decoder", "neural network", "proposed model", "our model", "graphical model", "model structure",
    "concept", "mechanism", "step", "design", "approach", "sketch", "idea", "operat", "explanation", "definition",
)  # fmt: skip
_DROP = (
    "table", "result", "compar", "ablation", "performance", "accuracy", "error", "curve", "plot", "histogram",
    "effect of", "impact", "qualitative", "samples", "examples", "images", "photograph", "micrograph", "screenshot",
    "heatmap", "heat map", "vs", "versus", "as a function", "average", "predictions", "distribution", "density",
)  # fmt: skip
_WHITE = 240  # the last of the paper's 16 bins of grey
# After "Figure 3.", up to the first full stop that is not an abbreviation's.
_FIRST_SENTENCE = re.compile(r".{12,}?(?<!\b[a-z])(?<!\bfig)(?<!\bvs)(?<!\bal)\.\s|.*")
_SPACED = re.compile(r"(?=\w)[\x00-\u07ff]")


class Drop(NamedTuple):
    reason: Reason
    detail: str = ""


class Filters(Struct, frozen=True, forbid_unknown_fields=True):
    keep: tuple[str, ...] = _KEEP  # the caption needs one, unless this is empty
    drop: tuple[str, ...] = _DROP
    search: Literal["first_sentence", "caption"] = "first_sentence"  # the rest often speaks of other things
    white: tuple[Share, Share] = (0.4, 0.99)  # of the pixels
    drop_axes: bool = True

    def judge_caption(self, caption: str | None) -> Drop | None:
        if caption is None:
            return Drop("no_caption") if self.keep else None
        text = _folded(caption) if self.search == "caption" else _FIRST_SENTENCE.findall(_folded(caption))[0]
        if dropped := _first_found(self.drop, text):
            return Drop("drop_word", dropped[0])
        return Drop("no_keep_word") if self.keep and not _first_found(self.keep, text) else None

    def judge_picture(self, picture: Image.Image) -> Drop | None:
        white = sum(picture.convert("L").histogram()[_WHITE:]) / (picture.width * picture.height)
        if self.white[0] <= white <= self.white[1]:
            return None
        return Drop("too_dark" if white < self.white[0] else "too_white", f"{white:.0%} white")

    def judge_words(self, words: list[FigureWord]) -> Drop | None:
        return Drop("axis", " ".join(ticks)) if self.drop_axes and (ticks := axis_ticks(words)) else None


NO_FILTERS = Filters((), (), "caption", (0, 1), drop_axes=False)
_PRESETS = {"default": Filters(), "paper": Filters(_PAPER_KEEP, _PAPER_DROP, "caption", (0.1, 0.95), drop_axes=False)}


def load_filters(name: str) -> Filters:
    if name in _PRESETS:
        return _PRESETS[name]
    if not Path(name).is_file():
        raise InputError(f"no filters '{name}': give a TOML file or one of {', '.join(_PRESETS)}")
    filters = read_settings(Path(name), Filters)
    if not all(word.strip() for word in (*filters.keep, *filters.drop)) or filters.white[0] > filters.white[1]:
        raise InputError(f"{name}: no word may be empty, and `white` must be a least and a greatest share")
    return filters


def _folded(text: str) -> str:
    return " ".join(text.casefold().split())


def _first_found(words: tuple[str, ...], text: str) -> re.Match[str] | None:
    """At the start of a word, so that "table" is not in "stable". Signs, and scripts without spaces, count anywhere."""
    patterns = [r"(?<!\w)" * bool(_SPACED.match(word)) + re.escape(word) for word in map(_folded, words)]
    return re.search("|".join(patterns), text) if words else None
