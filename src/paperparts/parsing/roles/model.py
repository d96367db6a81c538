"""Run the role model's ONNX weights."""

import json
from functools import cache
from pathlib import Path
from typing import NamedTuple, Protocol

import numpy as np

from paperparts.core.arrays import Floats, Ints
from paperparts.core.document import Role
from paperparts.core.errors import SetupError
from paperparts.core.files import read_whole
from paperparts.core.onnx import session_of
from paperparts.core.page import Pages
from paperparts.parsing.drafts import DraftBlock
from paperparts.parsing.roles.features import FEATURE_VERSION, features_of
from paperparts.parsing.roles.segments import Segment

SHIPPED_WEIGHTS = Path(__file__).parent / "roles.onnx"
ROLES: tuple[Role, ...] = (
    "title", "authors", "affiliation", "abstract", "keywords", "notice",
    "heading", "paragraph", "list_item", "footnote",
)  # fmt: skip
LEVELS = 4
NO_WORD, UNKNOWN_WORD = 0, 1


class Chances(NamedTuple):
    roles: Floats  # (segments, ROLES)
    starts: Floats  # (segments,): that it starts a block
    levels: Floats  # (segments, LEVELS): if it is a heading


class RoleModel(Protocol):
    def chances(self, segments: list[Segment], drafts: list[DraftBlock], pages: Pages) -> Chances: ...


class RoleTagger:
    def __init__(self, path: Path) -> None:
        self._session = session_of(read_whole(path))
        metadata = self._session.get_modelmeta().custom_metadata_map
        if metadata.get("paperparts_role_features") != FEATURE_VERSION:
            raise SetupError(
                f"{path} is not a role model for this version of paperparts; give one that `train roles` wrote"
            )
        self._vocabulary = numbered(json.loads(metadata["paperparts_words"]))

    def chances(self, segments: list[Segment], drafts: list[DraftBlock], pages: Pages) -> Chances:
        features = features_of(segments, drafts, pages)
        inputs = {
            "words": word_ids(features.words, self._vocabulary),
            "of_text": features.of_text,
            "of_type": features.of_type,
            "looks": features.looks.astype(np.int64),
        }
        return Chances(*self._session.run(None, inputs))


@cache
def load_role_model(path: Path | str = SHIPPED_WEIGHTS) -> RoleModel:
    return RoleTagger(Path(path))


def numbered(words: list[str]) -> dict[str, int]:
    return {"": NO_WORD} | {word: number for number, word in enumerate(words, UNKNOWN_WORD + 1)}


def word_ids(words: list[list[str]], vocabulary: dict[str, int]) -> Ints:
    return np.array([[vocabulary.get(word, UNKNOWN_WORD) for word in each] for each in words], np.int64)
