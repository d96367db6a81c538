"""TeX Live's fonts, and the shape that each of their glyphs has."""

import os
import random
import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterator
from functools import cache
from pathlib import Path

import freetype

from paperparts.generator.latex import kpsewhich
from paperparts.reading.shapes.alphabet import BLACKBOARD, FRAKTUR, LIGATURES, SCRIPT, UNKNOWN, shape_of

# Type 1 fonts name their glyphs as they like, so only these classics are believed: fonts of text, then of signs.
_TEXT = r"cm(r|bx|ti|ss|tt|mi|mib)(7|10)|eur[mb]10|u(tm|hv|pl|cr|nc|bk|ag)\w+8a|r?[tp]xb?mi|rblmi|fplmr?b?i?"
_SIGNS = (
    r"cm(b?sy|ex)(5|7|10)|ms[ab]m(7|10)|euex10|[tp]xb?(sy|sya|ex)|usyr|uzdr|marvosym|"
    r"blsy|blex|rsfs10|eu[fs][mb]10|dsrom10"
)
_LETTERS_OF = {"cmb?sy|[tp]xb?sy$|rsfs|eus": SCRIPT, "msbm|dsrom": BLACKBOARD, "euf": FRAKTUR}
_SIZE = re.compile(r"([bB]igg?|text|display|wide(r|st)?)$|\.(ssty\d?|st|sts|v\d|size\d|sc|osf|onum|oldstyle)$|oldstyle")
# Names to which TeX's list gives a private code, a wrong one or none.
_NAMES = {
    name: shape
    for names, shapes in (
        ("parenlefttp parenleftbt parenrighttp parenrightbt parenleftex parenrightex braceex", "⎛⎝⎞⎠⎜⎜⎜"),
        ("bracketlefttp bracketleftbt bracketrighttp bracketrightbt bracketleftex bracketrightex", "⎡⎣⎤⎦⎜⎜"),
        ("bracelefttp braceleftmid braceleftbt bracerighttp bracerightmid bracerightbt", "⎧⎨⎩⎫⎬⎭"),
        ("vextendsingle vextenddouble hat contintegral dotlessj unionsq squaresolid circlecopyrt", "|‖ˆ∮ȷ⊔■○"),
        ("uniondisplay uniontext intersectiondisplay intersectiontext a19 a20 a23 a24", "⋃⋃⋂⋂✓✓✗✗"),
        ("a117 Letter a71 a73 a76 a77 a78 a35", "✉✉●■▲▼◆★"),
        ("logicalanddisplay logicalandtext logicalordisplay logicalortext", "⋀⋀⋁⋁"),
        ("bracehtipdownleft bracehtipdownright bracehtipupleft bracehtipupright radicalbt radicaltp", UNKNOWN * 6),
        ("dblarrowleft dblarrowright muchless muchgreater arrowhookleft arrowhookright mapsto", UNKNOWN * 7),
    )
    for name, shape in zip(names.split(), shapes, strict=True)
}
_TEX_NAMES = {"phi": "ϕ", "phi1": "φ", "epsilon1": "ϵ", "diamond": "◇", "heart": "♡"}  # Adobe means others by them
_LIGATURE_OF = {"_".join(letters): ligature for ligature, letters in LIGATURES.items()}
# Blocks with shapes that the model must know that it does not know: scripts, arrows, operators, ornaments.
_STRANGE = ((0x05D0, 0x05EA), (0x0621, 0x064A), (0x0E01, 0x0E2E), (0x2195, 0x22FF), (0x2600, 0x27BF), (0x3041, 0x9FFF))
_STRANGE_PER_FONT, _ICONS_PER_FONT = 25, 400
_ICONS = {"envelope": "✉", "envelope_alt": "✉", "check": "✓", "circle": "●", "star": "★", "square": "■"}


def font_files(fonts_per_family: int, families: int, dice: random.Random) -> list[Path]:
    """A folder is a family. Each mathematical font is one too, since signs are what the model is most needed for."""
    by_family: dict[Path, list[Path]] = defaultdict(list)
    folders = kpsewhich("-expand-path=$OPENTYPEFONTS:$TTFONTS:$T1FONTS").split(os.pathsep)
    for path in sorted({path for folder in folders if "texmf" in folder for path in Path(folder).glob("*.*")}):
        is_classic = path.suffix == ".pfb" and re.fullmatch(f"{_TEXT}|{_SIGNS}", path.stem)
        if is_classic or path.suffix in (".otf", ".ttf"):
            by_family[path if is_mathematical(path) else path.parent].append(path)
    chosen = dice.sample(sorted(by_family), min(families, len(by_family)))
    return [path for key in chosen for path in dice.sample(by_family[key], min(fonts_per_family, len(by_family[key])))]


def is_mathematical(path: Path) -> bool:
    return "math" in path.stem.lower() or path.suffix == ".pfb"


def labelled_glyphs(path: Path, face: freetype.Face, dice: random.Random) -> list[tuple[int, str]]:
    """The index and the shape of each glyph that can be trusted."""
    if path.suffix == ".pfb":
        return list(_by_name(path.stem, face))
    if re.search("(?i)awesome|icons", path.stem):
        icons = [(index, _ICONS.get(name, UNKNOWN)) for index, name in _glyph_names(face)]
        others = [icon for icon in icons if icon[1] == UNKNOWN]
        return [icon for icon in icons if icon[1] != UNKNOWN] + dice.sample(others, min(len(others), _ICONS_PER_FONT))
    if not _has_usual_letters(face):
        return []
    coded = [(index, chr(code)) for code, index in face.get_chars() if index]
    known = [(index, shape) for index, character in coded if (shape := _shape_in_any_style(character))]
    strange = [
        (index, UNKNOWN)
        for index, character in coded
        if not shape_of(character) and any(first <= ord(character) <= last for first, last in _STRANGE)
    ]
    variants = [
        (index, shape)
        for index, name in _glyph_names(face)
        if (shape := _LIGATURE_OF.get(name) or (_SIZE.search(name) and shape_of(_named(_SIZE.sub("", name)))))
    ]
    return known + variants + dice.sample(strange, min(len(strange), _STRANGE_PER_FONT))


def _by_name(font: str, face: freetype.Face) -> Iterator[tuple[int, str]]:
    letters = next((table for pattern, table in _LETTERS_OF.items() if re.match(pattern, font)), {})
    for index, name in _glyph_names(face):
        character = (font != "usyr" and _TEX_NAMES.get(name)) or _named(name) or _named(_SIZE.sub("", name))
        if character.isascii() and character.isalpha() and not re.fullmatch(_TEXT, font):
            character = letters.get(character, "")
        if shape := shape_of(character):
            yield index, shape


def _glyph_names(face: freetype.Face) -> list[tuple[int, str]]:
    return [(index, face.get_glyph_name(index).decode()) for index in range(face.num_glyphs * face.has_glyph_names)]


def _shape_in_any_style(character: str) -> str | None:
    is_plain = re.match(r"MATHEMATICAL (BOLD |ITALIC )+(CAPITAL|SMALL|DIGIT)", unicodedata.name(character, ""))
    return shape_of(chr(int(unicodedata.decomposition(character).split()[1], 16)) if is_plain else character)


def _named(name: str) -> str:
    return _NAMES.get(name) or _glyph_list().get(name, "")


@cache
def _glyph_list() -> dict[str, str]:
    entries = re.findall(r"\\pdfglyphtounicode\{(\w+)\}\{([\w ]+)\}", Path(kpsewhich("glyphtounicode.tex")).read_text())
    ligatures = {letters: ligature for ligature, letters in LIGATURES.items()}
    texts = {name: "".join(chr(int(code, 16)) for code in codes.split()) for name, codes in entries}
    return {name: ligatures.get(text, text) for name, text in texts.items()}


def _has_usual_letters(face: freetype.Face) -> bool:
    """Fonts of ornaments put them at the codes of letters."""
    top, bottom = {}, {}
    for letter in "xpH.":
        if not face.get_char_index(letter):
            return False
        face.load_char(letter, freetype.FT_LOAD_NO_SCALE)
        top[letter] = face.glyph.metrics.horiBearingY / face.units_per_EM
        bottom[letter] = top[letter] - face.glyph.metrics.height / face.units_per_EM
    return bool(top["."] < 0.3 < top["x"] < 0.85 * top["H"] and bottom["p"] < -0.1 < bottom["x"])
