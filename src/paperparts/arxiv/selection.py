"""Which papers are wanted, by category, date and licence."""

import re
from dataclasses import dataclass
from datetime import date

from paperparts.core.errors import InputError
from paperparts.core.licences import licence_name, licence_names
from paperparts.core.sidecar import Sidecar

_GROUPS = ("cs", "econ", "eess", "math", "q-bio", "q-fin", "stat")  # each is also its own only archive
_PHYSICS = (
    "astro-ph", "cond-mat", "gr-qc", "hep-ex", "hep-lat", "hep-ph", "hep-th", "math-ph", "nlin", "nucl-ex", "nucl-th",
    "physics", "quant-ph",
)  # fmt: skip
# Each pair is one category under two names, and a paper may be filed under either.
_TWINS = (
    ("cs.NA", "math.NA"), ("cs.SY", "eess.SY"), ("math.IT", "cs.IT"), ("math.MP", "math-ph"), ("q-fin.EC", "econ.GN"),
    ("stat.TH", "math.ST"),
)  # fmt: skip
_ALIAS = dict(_TWINS) | {second: first for first, second in _TWINS}


@dataclass(frozen=True, kw_only=True)
class Selection:
    """A paper must meet every condition that is given.

    Attributes:
        categories: Such as cs.LG, or a whole archive such as cs or hep-th. Cross-lists count.
        since: The earliest date of a paper's first version, as YYYY, YYYY-MM or YYYY-MM-DD.
        until: The latest such date; 2022-04 takes in all of April.
        licences: Such as cc-by and cc0.
    """

    categories: tuple[str, ...] = ()
    since: str | None = None
    until: str | None = None
    licences: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        names = tuple(name for entry in self.categories for name in re.findall(r"[^\s,]+", entry))
        object.__setattr__(self, "categories", tuple(map(_spelled, names)))
        object.__setattr__(self, "licences", licence_names(self.licences))
        for text in filter(None, (self.since, self.until)):
            try:
                if len(text) not in (4, 7, 10) or str(date.fromisoformat((text + "-01-01")[:10]))[: len(text)] != text:
                    raise ValueError
            except ValueError as error:
                raise InputError(f"'{text}' is not a date: write YYYY, YYYY-MM or YYYY-MM-DD") from error
        if self.since and self.until and self.since[: len(self.until)] > self.until:
            raise InputError(f"no date is from {self.since} until {self.until}")

    def has_category(self, categories: list[str]) -> bool:
        own = {
            part for name in categories for each in (name, _ALIAS.get(name, name)) for part in (each, _archive(each))
        }
        return not self.categories or not own.isdisjoint(self.categories)

    def holds(self, paper: Sidecar) -> bool:
        day = paper.date or ""
        return (
            self.has_category(paper.categories)
            and (not self.since or day >= self.since)
            and (not self.until or day[: len(self.until)] <= self.until)
            and (not self.licences or licence_name(paper.licence) in self.licences)
        )

    def oai_sets(self) -> list[str]:
        """cs.AI is the set cs:cs:AI, and hep-th is physics:hep-th. The empty name stands for all of arXiv."""
        asked = self.categories
        aliases = [alias for name, alias in _ALIAS.items() if name in asked or _archive(name) in asked]
        parts = (name.split(".") for name in dict.fromkeys([*asked, *aliases]))
        return [":".join([names[0] if names[0] in _GROUPS else "physics", *names]) for names in parts] or [""]


def _archive(category: str) -> str:
    return category.partition(".")[0]


def _spelled(category: str) -> str:
    archive, dot, subject = category.lower().partition(".")
    if archive not in (*_GROUPS, *_PHYSICS) or not re.fullmatch(r"(\.[a-z-]+)?", dot + subject):
        raise InputError(f"'{category}' is not an arXiv category; write it as in cs.LG, cs or hep-th")
    return archive + dot + (subject.upper() if len(subject) == 2 else subject)


PRESETS = {"paper2fig": Selection(categories=("cs.LG", "cs.AI", "cs.CV", "cs.CL"), since="2010-01", until="2022-04")}
