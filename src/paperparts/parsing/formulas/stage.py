"""Give a paper's display formulas their LaTeX and their numbers."""

from paperparts.core.page import Pages
from paperparts.parsing.drafts import DraftBlock
from paperparts.parsing.formulas.models import FormulaModel


def with_latex(drafts: list[DraftBlock], pages: Pages, model: FormulaModel) -> list[DraftBlock]:
    for draft in drafts:
        if draft.role == "formula":
            page = pages[draft.page]
            latex, numbers = model.display([line for row in draft.rows for line in row.lines], draft.box, page.rules)
            draft.latex = None if page.is_scan or page.is_mirrored else latex  # those get a picture
            draft.number = ", ".join(numbers) or None
    return drafts
