"""What the parser asks of a reader of references."""

from typing import Protocol

from paperparts.core.document import Block
from paperparts.core.record import Reference
from paperparts.parsing.references.tagger import ReferenceTagger


class ReferenceModel(Protocol):
    def read(self, entries: list[Block]) -> list[Reference]:
        """One for each entry of a paper, with its id."""


def load_reference_model() -> ReferenceModel:
    return ReferenceTagger()
