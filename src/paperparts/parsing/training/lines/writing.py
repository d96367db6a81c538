"""Make a page read as if it were in another script. The model sees what lines look like, not what they say."""

import random
import re
import string
from typing import NamedTuple

import numpy as np
from msgspec.structs import replace

from paperparts.core.geometry import run_unions
from paperparts.core.numbering import caption_prefix
from paperparts.core.page import Line, Style
from paperparts.parsing.layout.lines.cues import is_references_heading


class Script(NamedTuple):
    letters: str  # stand-ins for a to z, and A to Z
    figure: str
    table: str
    references: str
    width: float = 1  # of a letter, against a Latin one
    has_spaces: bool = True


_CYRILLIC, _HEBREW = "абвгдежзиклмнопрстуфхцчшыя", "אבגדהוזחטיכלמנסעפצקרשתךםןף"
_SHUFFLED = "urtlocbgeqzdnmikxsvpahjfyw"  # another language of the Latin script
SCRIPTS = (
    Script(_SHUFFLED + _SHUFFLED.upper(), "Figura", "Tabla", "Referencias"),
    Script(_CYRILLIC + _CYRILLIC.upper(), "Рис.", "Таблица", "Литература"),
    Script(_HEBREW * 2, "איור", "טבלה", "מקורות"),  # its pages reach the model mirrored
    Script("가" * 52, "그림", "표", "참고문헌", width=2),
    *[Script("文" * 52, "图", "表", "参考文献", width=2, has_spaces=False)] * 3,
)
_LATIN_WORD = 0.04  # the chance that a word stays as it is
_PUNCTUATION = str.maketrans(".,;:()?", "。，；：（）？")
_WORD = re.compile(r"[A-Za-z]{2}|^a$")


def in_script(line: Line, script: Script, dice: random.Random) -> Line:
    """Its box stays, and so do its mathematics, numbers and addresses."""
    words, styles, firsts, start = list[str](), list[bytes](), list[int](), 0
    prefix, table = caption_prefix(line.text), str.maketrans(string.ascii_letters, script.letters)
    was_changed = False
    for place, word in enumerate(line.text.split(" ")):
        style, start = line.styles[start : start + len(word)], start + len(word) + 1
        changes = bool(_WORD.search(word)) and not re.search("[@/]", word) and not style[0] & Style.MATH
        if place == 0 and prefix and word.rstrip(".").isalpha():
            word, changes = script.figure if prefix.kind == "figure" else script.table, False
        elif is_references_heading(word) and is_references_heading(line.text):
            word = script.references
        elif changes := changes and dice.random() > _LATIN_WORD:
            letters = int(len(word) / script.width + dice.random() + 0.5 * (not script.has_spaces))
            word = (word if script.width == 1 else word.rstrip("-")[-letters:]).translate(table)
            word = word if script.has_spaces else word.translate(_PUNCTUATION)
        style = (style[-1:] * len(word) + style)[-len(word) :]
        is_close = place and line.word_boxes[place, 0] - line.word_boxes[place - 1, 2] < 0.6 * line.size
        if is_close and not script.has_spaces and was_changed and (changes or dice.random() < 0.5):
            words[-1], styles[-1] = words[-1] + word, styles[-1] + style
        else:
            words.append(word)
            styles.append(style)
            firsts.append(place)
        was_changed = changes
    boxes = run_unions(line.word_boxes, np.array(firsts))
    return replace(line, text=" ".join(words), styles=b"\0".join(styles), word_boxes=boxes)
