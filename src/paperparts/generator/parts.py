"""What a typeset paper is known to hold. Each part and each phrase is drawn under a tag of its own."""

from dataclasses import dataclass, field

from paperparts.core.document import Role, Span
from paperparts.core.labels import ROLE_OF_LABEL
from paperparts.core.record import Reference
from paperparts.generator.content import TabularCell

LISTING = "Listing"
USUAL_ROLES: dict[str, Role] = ROLE_OF_LABEL | {LISTING: "listing"}


@dataclass(eq=False, kw_only=True)
class PaperPart:
    """One block of the document. Under its own tag is what the class adds: a number, a bullet, "Figure"."""

    tag: int
    id: str  # of its block; the parts of a continued table have the same
    label: str | None  # a Label or LISTING; None if it gets no box
    role: Role
    level: int | None = None
    within: "PaperPart | None" = None  # whose box it shares, as an item does its list's
    caption_of: "PaperPart | None" = None
    spare_letters: int = 0  # that may be printed beside those of its phrases
    wraps: bool = False  # it runs round a float, so that their boxes overlap
    latex: str | None = None  # of a formula
    reference: Reference | None = None

    @property
    def boxed(self) -> "PaperPart":
        return self.within.boxed if self.within else self

    def __str__(self) -> str:
        return str(self.tag)


@dataclass(frozen=True)
class Fragment:
    text: str
    spans: tuple[Span, ...] = ()  # that cover it; their `start` and `end` mean nothing
    tag: int | None = None  # under which its text is read from the page: that of mathematics, or a note's mark


@dataclass(eq=False)
class Phrase:
    """Text of the source."""

    tag: int
    part: PaperPart
    cell: TabularCell | None = None
    fragments: list[Fragment] = field(default_factory=list)

    @property
    def text(self) -> str:
        return "".join(fragment.text for fragment in self.fragments)


@dataclass(frozen=True)
class Readback:
    """Text of a part that only the page can give."""

    tag: int
    part: PaperPart
    phrase: Phrase | None  # that it is within; None for a formula's number


Tagged = PaperPart | Phrase | Readback
