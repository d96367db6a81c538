"""What the parser asks of a reader of references."""

from typing import Protocol

from paperparts.core.document import Block
from paperparts.core.record import Reference


class ReferenceModel(Protocol):
    def read(self, entries: list[Block]) -> list[Reference]: ...


class WholeEntries:
    """Leaves each entry's fields empty."""

    def read(self, entries: list[Block]) -> list[Reference]:
        return [Reference(id=entry.id) for entry in entries]


def load_reference_model() -> ReferenceModel:
    return WholeEntries()
