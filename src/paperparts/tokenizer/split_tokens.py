"""Keep the token files of a dataset in the split that their figure is in today."""

import re
from collections import defaultdict
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from paperparts.core.errors import InputError
from paperparts.core.splits import SPLITS
from paperparts.runs.folders import SET_ASIDE, move_file
from paperparts.tokenizer.tokens import Tokens

_HASH = re.compile(r"-[0-9a-f]{8}$")


class SplitTokens:
    def __init__(self, out: Path) -> None:
        self._out = out
        self._unclaimed: dict[str, list[Path]] = defaultdict(list)  # by the id of their figure
        for path in sorted(path for split in SPLITS for path in (out / split).glob("*.npz")):
            self._unclaimed[_HASH.sub("", path.stem)].append(path)

    def claim(self, stem: Path, origin: str, sha256: str) -> None:
        """Move the tokens of a figure, of any model, out of the other split. `stem` is SPLIT/ID."""
        if str(stem.parent) not in SPLITS:
            return
        for path in self._unclaimed.pop(stem.name, []):
            with suppress(InputError):
                tokens = None if path.parent.name == stem.parent.name else Tokens.load(path)
                if tokens and (tokens.origin == origin or tokens.image_sha256 == sha256):
                    target = self._out / stem.parent / path.name
                    move_file(path, self._aside(path) if target.exists() else target)

    def set_aside_unclaimed(self, origin_of: Callable[[str], str]) -> None:
        """Those of figures that a dataset no longer has. `origin_of` gives the origin of its figure with an id."""
        for name, paths in self._unclaimed.items():
            for path in paths:
                with suppress(InputError):
                    if Tokens.load(path).origin == origin_of(name):
                        move_file(path, self._aside(path))

    def _aside(self, path: Path) -> Path:
        return self._out / SET_ASIDE / f"{path.parent.name}-{path.name}.old"
