"""Choose the glyphs of a page whose fonts cannot be believed, and look at them."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import pypdfium2

from paperparts.core.arrays import Floats, Ints, Mask, changes, membership
from paperparts.core.geometry import turned
from paperparts.reading.fonts import Font, are_usable, guess_at
from paperparts.reading.glyph_table import OBLIQUE, Glyphs, GlyphTable
from paperparts.reading.objects import PageObjects
from paperparts.reading.shapes.alphabet import LIGATURES, UNKNOWN, shape_of
from paperparts.reading.shapes.drawing import draw_glyph
from paperparts.reading.shapes.encodings import MISNAMED
from paperparts.reading.shapes.model import glyph_model
from paperparts.reading.shapes.pictures import Extent
from paperparts.reading.shapes.verdicts import EPSILONS, Sighting, is_lying, verdicts

_STEPS, _MOST_STEPS = 100, 1024  # in an em; glyphs of one font and code whose ink agrees so closely are one
_WORD = 4  # letters in a row; a font that sets as many is not one of signs
_SAMPLES = 3  # glyphs that are looked at in any other font, since α may be just as large as a
_RARE_LETTERS = {code for code in range(0x100, 0x250) if not shape_of(chr(code))}  # Word claims them for ligatures
_are_rare_letters = membership(_RARE_LETTERS)
_are_epsilons = membership(map(ord, EPSILONS))
_are_letters = membership(code for code in range(128) if chr(code).isalpha())


@dataclass(frozen=True)
class _Distinct:
    """One glyph for each font, code and size of ink on a page."""

    page: pypdfium2.PdfPage
    objects: PageObjects
    fonts: list[Font]
    table: GlyphTable
    identities: list[int]  # within their font
    extents: Floats
    is_named: Mask  # the PDF says which character it is


class Recogniser:
    """Serves one PDF, and looks at each of its doubtful glyphs once."""

    def __init__(self) -> None:
        self._chances: dict[tuple[str, int], Floats | None] = {}  # by font and identity; None for a blank
        self._with_words: set[str] = set()  # the names of fonts
        self._refuted: set[str] = set()
        self._sampled: Counter[str] = Counter()  # glyphs that were what the font of that name claimed

    def corrections(
        self,
        page: pypdfium2.PdfPage,
        objects: PageObjects,
        glyphs: Glyphs,
        rows: Ints,
        are_mapped: Callable[[Ints], Mask],
    ) -> dict[int, str]:
        """The character of each of these rows of `glyphs` whose code does not give it; a space if it has no ink."""
        fonts, identities = glyphs.fonts, _identities(glyphs.table)[rows]
        keys = identities * len(fonts) + glyphs.table["font"][rows]
        order = np.argsort(keys)  # not stable, which is much quicker
        first = np.minimum.reduceat(order, np.flatnonzero(changes(keys[order])))
        table = glyphs.table.take(rows[first])
        is_named = are_usable(table["code"]) & are_mapped(rows[first])
        codes, encoded = table["code"].copy(), _claim_by_encoding(table, fonts, is_named)
        distinct = _Distinct(page, objects, fonts, table, identities[first].tolist(), _extents(table), is_named)

        has_words = self._have_words(glyphs)
        seen = self._look(distinct, self._doubtful(distinct, has_words))
        suspects = {font for font, own in _by_font(seen, table).items() if _any_refuted(own, has_words[font])}
        if suspects:
            seen |= self._look(distinct, np.isin(table["font"], list(suspects)))

        found = {place: " " for place, sighting in seen.items() if sighting is None and not is_named[place]}
        for font, own in _by_font(seen, table).items():
            found |= zip(own, verdicts(list(own.values()), has_words[font]), strict=True)
            if font in suspects and is_lying(list(own.values()), has_words[font]):  # its glyphs have new codes
                encoded |= {place: found.get(place, UNKNOWN) for place in encoded if table["font"][place] == font}
            if font in suspects:
                self._refuted.add(fonts[font].name)
            else:
                self._sampled[fonts[font].name] += sum(each.is_named for each in own.values())
        found |= encoded
        found |= _as_when_upright(table, found)
        changed = {
            int(keys[first[at]]): each for at, each in found.items() if ord(each) != codes[at] or each in LIGATURES
        }
        touched = np.flatnonzero(np.isin(keys, list(changed))) if changed else rows[:0]
        return dict(zip(rows[touched].tolist(), map(changed.__getitem__, keys[touched].tolist()), strict=True))

    def _have_words(self, glyphs: Glyphs) -> Mask:
        """For each font. One without a name cannot be known again on another page."""
        table, fonts = glyphs.table, glyphs.fonts
        has_words = np.array([font.name in self._with_words for font in fonts])
        is_letter = _are_letters(table["code"])
        starts = np.flatnonzero(changes(np.where(is_letter, table["font"], -1)) | table["spaced"])
        words = starts[is_letter[starts] & (np.diff(starts, append=len(table)) >= _WORD)]
        has_words[table["font"][words]] = True
        self._with_words |= {
            font.name for font, has in zip(fonts, has_words.tolist(), strict=True) if has and font.name
        }
        return has_words

    def _doubtful(self, distinct: _Distinct, has_words: Mask) -> Mask:
        table, fonts = distinct.table, distinct.fonts
        is_letter, font = _are_letters(table["code"]), table["font"]
        is_unusual = glyph_model().are_unusual(table["code"], distinct.extents) | _are_rare_letters(table["code"])
        for place in _are_epsilons(table["code"]).nonzero()[0].tolist():
            is_unusual[place] |= bool(fonts[font[place]].encoding)
        # A font that the file lacks is drawn from its claims, which are therefore true.
        is_embedded = np.array([each.is_embedded for each in fonts])
        doubtful: Mask = (is_unusual & is_embedded[font]) | ~(distinct.is_named | (is_letter & has_words[font]))
        for number in np.flatnonzero(is_embedded & ~has_words).tolist():
            name = fonts[number].name
            if not name or name in self._refuted or self._sampled[name] < _SAMPLES:
                own = np.flatnonzero((font == number) & (table["code"] < 0x100))
                doubtful[own if name in self._refuted else own[-_SAMPLES:]] = True
        return doubtful

    def _look(self, distinct: _Distinct, chosen: Mask) -> dict[int, Sighting | None]:
        """By their place in `distinct`; None for a blank. Those that the model cannot judge are left out."""
        table, objects = distinct.table, distinct.objects
        names, claims, pictures = {}, {}, {}
        for place in np.flatnonzero(chosen).tolist():
            glyph = table[place]
            font, code, owner = distinct.fonts[glyph["font"]], int(glyph["code"]), int(glyph["object"])
            claim = chr(code) if distinct.is_named[place] else guess_at(code)
            is_unknown = distinct.is_named[place] and not (shape_of(claim) or code in _RARE_LETTERS)
            is_unknown |= claim == "↦" and bool(font.encoding)  # it is only the arrow's foot
            if is_unknown or glyph["direction"] == OBLIQUE or claim in font.alphabet or objects.has_actual_text(owner):
                continue
            name = names[place] = font.name, distinct.identities[place]
            claims[place] = code, claim, bool(distinct.is_named[place])
            if name not in self._chances:
                extent, self._chances[name] = Extent(*distinct.extents[place].tolist()), None
                picture = draw_glyph(
                    distinct.page, int(objects.handles[owner]), objects.placements[owner], glyph, extent
                )
                if picture is not None:
                    pictures[name] = picture, extent
        if pictures:
            chances = glyph_model().chances(*map(list, zip(*pictures.values(), strict=True)))
            self._chances |= zip(pictures, chances, strict=True)
        return {
            place: None if (own := self._chances[name]) is None else Sighting(*claims[place], own)
            for place, name in names.items()
        }


def _claim_by_encoding(table: GlyphTable, fonts: list[Font], is_named: Mask) -> dict[int, str]:
    """Name the glyphs of TeX's fonts by their codes, where the PDF names no character or misreads the code."""
    is_from_tex = [bool(font.encoding) or font.name.startswith("CM") for font in fonts]
    if not any(is_from_tex):
        return {}
    claims = {}
    for place, (number, code) in enumerate(zip(table["font"].tolist(), table["code"].tolist(), strict=True)):
        encoding = fonts[number].encoding
        if is_from_tex[number] and code in MISNAMED and chr(code) not in encoding.values():
            is_named[place], code = False, MISNAMED[code]
        if code in encoding and (not is_named[place] or chr(code).isalnum()):
            claims[place], table["code"][place], is_named[place] = encoding[code], ord(encoding[code]), True
    return claims


def _as_when_upright(table: GlyphTable, found: dict[int, str]) -> dict[int, str]:
    """Slanted glyphs are not looked at, but they are what their font and code were found to be elsewhere."""
    slanted = np.flatnonzero(table["direction"] == OBLIQUE).tolist()
    if not slanted:
        return {}
    names = list(zip(table["font"].tolist(), table["code"].tolist(), strict=True))
    known = {names[place]: character for place, character in found.items()}
    return {place: known[names[place]] for place in slanted if names[place] in known}


def _by_font(seen: dict[int, Sighting | None], table: GlyphTable) -> dict[int, dict[int, Sighting]]:
    fonts: dict[int, dict[int, Sighting]] = {}
    for place, sighting in seen.items():
        if sighting:
            fonts.setdefault(int(table["font"][place]), {})[place] = sighting
    return fonts


def _any_refuted(sightings: dict[int, Sighting], has_words: bool) -> bool:
    return any(each.is_refuted(has_words) for each in sightings.values())


def _identities(table: GlyphTable) -> Ints:
    """A code alone will not do: a font may give all its glyphs the same one."""
    ink, steps = table["ink"], _STEPS / table["size"]
    width, height = (np.minimum((ink[:, axis + 2] - ink[:, axis]) * steps, _MOST_STEPS - 1) for axis in (0, 1))
    identities: Ints = (table["code"].astype(np.int64) * _MOST_STEPS + width.astype(int)) * _MOST_STEPS + height.astype(
        int
    )
    return identities


def _extents(table: GlyphTable) -> Floats:
    """(glyphs, 3), as in Extent."""
    ink = table["ink"] - table["origin"]
    for turns in set(table["direction"].tolist()) - {0}:
        own = table["direction"] == turns
        ink[own] = turned(ink[own], turns, 0, 0)
    extents: Floats = np.stack([ink[:, 2] - ink[:, 0], -ink[:, 3], -ink[:, 1]], axis=1) / table["size"][:, None]
    return extents
