"""What a training run of the line model is asked for."""

from dataclasses import dataclass

from paperparts.core.errors import InputError


@dataclass(frozen=True, kw_only=True)
class LineSettings:
    """The shipped weights were trained with the defaults, and then with the preset "fine-tune".

    Attributes:
        data: COCO files whose images name a `pdf` and a `page`. Without any, papers are generated.
        start_from: The folder of an earlier run with the same classes, width and layers, to go on from its weights.
        papers: How many papers to generate if there is no `data`; four in five are trained on.
        seed: For the generated papers, the first weights and the batches.
        steps: Of the optimizer.
        pages_per_step: The size of a batch.
        learning_rate: At its peak.
        weight_decay: Of AdamW.
        dropout: The share of features that is hidden on every other page.
        width: Of each node's state.
        layers: Of the network; each doubles how far a node sees.
        text: Whether the model may use what the words say.
        position: Whether it may use the page's place in the paper.
        scans: Whether it learns from worn pictures of the pages, for use on scans.
    """

    data: tuple[str, ...] = ()
    start_from: str | None = None
    papers: int = 4000
    seed: int = 0
    steps: int = 24000
    pages_per_step: int = 24
    learning_rate: float = 2e-3
    weight_decay: float = 0.1
    dropout: float = 0.2
    width: int = 128
    layers: int = 6
    text: bool = True
    position: bool = True
    scans: bool = False

    def __post_init__(self) -> None:
        for name in ("papers", "steps", "pages_per_step", "learning_rate", "width", "layers"):
            if getattr(self, name) <= 0:
                raise InputError(f"{name} must be above 0")
        if not 0 <= self.dropout < 1 or self.weight_decay < 0 or self.seed < 0:
            raise InputError("dropout must be from 0 to under 1, and weight_decay and seed 0 or more")


PATHS = ("data", "start_from")
PRESETS = {
    "default": LineSettings(),
    "fine-tune": LineSettings(steps=4000, learning_rate=1e-3),
    "scans": LineSettings(papers=1000, steps=8000, scans=True),
    "quick": LineSettings(papers=150, steps=600, width=64, layers=4),
}
