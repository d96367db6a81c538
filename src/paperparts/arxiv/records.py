"""What arXiv says of a paper, as its snapshot and its OAI-PMH service both give it."""

from email.utils import parsedate_to_datetime

from msgspec import Struct

from paperparts.core.arxiv import ArxivId
from paperparts.core.sidecar import Sidecar


class ArxivVersion(Struct):
    version: str  # "v2"
    created: str  # as in an email's header
    source_type: str = ""  # has an I if it is withdrawn; the snapshot does not say


class ArxivRecord(Struct):
    id: str
    categories: str
    versions: list[ArxivVersion]
    title: str | None = None
    authors: str | None = None
    abstract: str | None = None
    license: str | None = None
    doi: str | None = None

    def metadata(self) -> Sidecar:
        """Of the latest version. Raises ValueError for a malformed record."""
        numbered = {int(each.version.removeprefix("v")): each.created for each in self.versions}
        if not numbered or not (latest := ArxivId.parse(f"{self.id}v{max(numbered)}")):
            raise ValueError(f"{self.id!r} is not an arXiv id with a version")
        title, authors, abstract = (
            text and " ".join(text.split()) for text in (self.title, self.authors, self.abstract)
        )
        return Sidecar(
            arxiv_id=str(latest),
            title=title,
            authors=authors,
            abstract=abstract,
            categories=self.categories.split(),
            licence=self.license,
            date=parsedate_to_datetime(numbered[min(numbered)]).date().isoformat(),
            doi=self.doi,
            withdrawn=[int(each.version.removeprefix("v")) for each in self.versions if "I" in each.source_type],
        )
