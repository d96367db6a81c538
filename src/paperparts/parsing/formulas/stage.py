"""Give a paper's display formulas their LaTeX and their numbers."""

from paperparts.core.page import Pages
from paperparts.parsing.drafts import DraftBlock, rows_of
from paperparts.parsing.formulas.display import displays_in
from paperparts.parsing.formulas.regions import with_whole_formulas


def with_latex(drafts: list[DraftBlock], pages: Pages) -> list[DraftBlock]:
    """A draft that holds several displays becomes several."""
    done: list[DraftBlock] = []
    for draft in with_whole_formulas(drafts, pages):
        if draft.role != "formula":
            done.append(draft)
            continue
        lines = [line for row in draft.rows for line in row.lines]
        for part in displays_in(lines, draft.box, pages[draft.page]):
            rows, number = rows_of(part.lines, draft.page, part.box), ", ".join(part.numbers) or None
            done.append(DraftBlock(part.role, rows, draft.page, part.box, latex=part.latex, number=number))
    return done
