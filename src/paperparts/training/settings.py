"""A run's settings: where they come from, and that a folder never mixes two."""

from collections.abc import Container, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any, TypeVar

import msgspec

from paperparts.core.errors import InputError
from paperparts.core.files import read_json, read_settings, write_whole

Settings = TypeVar("Settings")

CHECKPOINT = "checkpoint.pt"


def load_settings(preset: str, presets: Mapping[str, Settings], paths: tuple[str, ...] = ("data",)) -> Settings:
    """A preset by its name; or a TOML file, which changes the preset that it names, or else the first.

    The settings in `paths` start at that file.
    """
    if preset in presets:
        return presets[preset]
    if not Path(preset).is_file():
        raise InputError(f"no preset '{preset}': give a TOML file or one of {', '.join(presets)}")
    given = read_settings(Path(preset), dict[str, Any])
    if (name := str(given.pop("preset", next(iter(presets))))) not in presets:
        raise InputError(f"{preset}: no preset '{name}': choose from {', '.join(presets)}")
    values = msgspec.to_builtins(presets[name])
    if unknown := given.keys() - values.keys():
        raise InputError(f"{preset}: unknown settings: {', '.join(sorted(unknown))}; choose from {', '.join(values)}")
    for key, value in given.items():
        if key in paths:
            value = _beside(Path(preset), value, presets)
        is_partial = isinstance(value, dict) and isinstance(values[key], dict) and "kind" not in value
        values[key] = values[key] | value if is_partial else value
    try:
        return msgspec.convert(values, type(presets[name]))
    except (msgspec.ValidationError, InputError) as error:
        raise InputError(f"{preset}: {error}") from error


def claim(out: Path, settings: object) -> None:
    path = out / "settings.json"
    if (out / CHECKPOINT).exists() and read_json(path, type(settings)) != settings:
        raise InputError(f"{out} holds a run with other settings (see settings.json); choose another folder")
    out.mkdir(parents=True, exist_ok=True)
    write_whole(path, msgspec.json.format(msgspec.json.encode(settings)))


def _beside(file: Path, value: object, names: Container[str]) -> object:
    """`names` are those of the presets, which stand for the shipped weights."""
    if isinstance(value, list):
        return [_beside(file, each, ()) for each in value]
    return str(file.parent / value) if isinstance(value, str) and value not in names else value


def overridden(settings: Settings, data: list[Path] | None, **given: object) -> Settings:
    """With the values that were given on the command line."""
    given["data"] = tuple(map(str, data)) if data else None
    changes: dict[str, Any] = {name: value for name, value in given.items() if value is not None}
    return replace(settings, **changes)  # type: ignore[type-var]
