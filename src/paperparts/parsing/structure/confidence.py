"""One number for how far a paper's result can be trusted, by which a user can send the worst to a slower tool."""

from statistics import fmean

from paperparts.core.document import Notice
from paperparts.parsing.drafts import DraftBlock
from paperparts.parsing.layout.stage import Layout

# What each warning leaves of the confidence.
_KEPT = {
    "no_text": 0.85,
    "unreadable_text": 0.95,
    "caption_without_figure": 0.85,
    "figure_without_caption": 0.93,
    "numbering_gap": 0.9,
    "mention_without_target": 0.95,
}
_MISSING = 0.3  # in place of the confidence in a title or in names that were not found


def paper_confidence(layout: Layout, drafts: list[DraftBlock], warnings: list[Notice]) -> float:
    """The models' mean confidence in the boxes, the roles, the front matter and the tables, less for warnings."""
    found = [each for detections in layout.values() for each in detections]
    texts = [draft for draft in drafts if draft.role != "table" and draft.confidence is not None]
    parts = [
        _mean([(each.score, len(each.lines) + 1) for each in found]),
        _mean([(draft.confidence or 0, len(draft.rows)) for draft in texts]),
        _mean([(draft.confidence or 0, 1) for draft in drafts if draft.role == "table"]),
    ]
    if 0 in layout:
        front = ([draft.confidence or 0 for draft in texts if draft.role == role] for role in ("title", "authors"))
        parts.append(fmean(min(each, default=_MISSING) for each in front))
    confidence = fmean(parts)
    for code in {warning.code for warning in warnings}:
        confidence *= _KEPT.get(code, 1)
    return round(confidence, 3)


def _mean(weighted: list[tuple[float, int]]) -> float:
    """Of nothing, there is no doubt."""
    return fmean(*zip(*weighted, strict=True)) if weighted else 1
