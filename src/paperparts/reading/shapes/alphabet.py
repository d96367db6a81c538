"""The shapes that the glyph model tells apart, and the characters that share one or look alike."""

import string
import unicodedata
from contextlib import suppress
from functools import cache
from itertools import product

UNKNOWN = "\ufffd"


def styled_letters(*names: str) -> dict[str, str]:
    """By plain letter. Unicode spreads each mathematical alphabet over two blocks, under two names."""
    letters = {}
    for letter, name in product(string.ascii_letters, names):
        with suppress(KeyError):
            letters[letter] = unicodedata.lookup(f"{name} {'CAPITAL' if letter.isupper() else 'SMALL'} {letter}")
    return letters


SCRIPT = {plain: letter for plain, letter in styled_letters("SCRIPT", "MATHEMATICAL SCRIPT").items() if plain.isupper()}
BLACKBOARD = styled_letters("DOUBLE-STRUCK", "MATHEMATICAL DOUBLE-STRUCK")
FRAKTUR = styled_letters("BLACK-LETTER", "MATHEMATICAL FRAKTUR")

# Those that Unicode lacks are named by private codes.
LIGATURES = dict(
    zip("ﬀﬁﬂﬃﬄ\ue000\ue001\ue002\ue003\ue004\ue005", "ff fi fl ffi ffl Th ft ti tt tf tti".split(), strict=True)
)
CYRILLIC = "БДЖЗИЙЛУЦЧШЩЪЫЬЭЮЯЄбвгджзийклмнптфцчшщъыьэюяє"
SHAPES = (
    UNKNOWN
    + string.ascii_letters
    + string.digits
    + string.punctuation
    + "ÀÁÂÃÄÅÆÇÈÉÊËÌÍÎÏÐÑÒÓÔÕÖØÙÚÛÜÝÞßàáâãäåæçèéêëìíîïðñòóôõöøùúûüýþÿ"
    + "ăąĆćČčďđėęěğİıȷŁłńňőŒœŘřŚśŞşŠšţťůűŸźŻżŽž"
    + "".join(LIGATURES)
    + "¡¢£¤¥¦§©ª«¬®°±¶·º»¼½¾¿×÷—‘’“”„‚‹›†‡•…‰€™ƒ⁰¹²³⁴⁵⁶⁷⁸⁹"
    + "´¨ˆ˜¯˘˙˚˝ˇ¸˛\u20d7\u0338"
    + "αβγδεϵζηθϑικλμνξπϖρϱσςτυφϕχψωΓΔΘΛΞΠΣΥΦΨΩ"
    + CYRILLIC
    + "−∓∗∘⋆⋄⊕⊖⊗⊘⊙≤≥⩽⩾≦≧≠≈∼≃≅≡≜≍∝≪≫≲≳≺≻⪯⪰∈∉∋⊂⊃⊆⊇⊑⊒∪∩⊎⊔⊓∧∨⊥⊤⊢⊣⊨∀∃∅∞∂∇′″ℓℏ℘ℵ√∑∏∐∫∮⋃⋂⋀⋁∠∴⋯⋮"
    + "←→↑↓↔↕↗↘⇐⇒⇔⇑⇓↦⇌⇀‖⟨⟩⌊⌋⌈⌉⎛⎜⎝⎞⎠⎡⎣⎤⎦⎧⎨⎩⎫⎬⎭"
    + "■□▲△▼▽▶▷◀◁◆◇●○★☆♠♣♥♦♡♀♂✓✗✉♯♭"
    + "".join(alphabet[letter] for alphabet in (SCRIPT, BLACKBOARD, FRAKTUR) for letter in string.ascii_uppercase)
)

# The first of each group gives its name to a shape that all of them have.
_SAME_SHAPE = (
    "AΑА BΒВ CС EΕЕ HΗН IΙІ KΚК MΜМ NΝ OΟО PΡР TΤТ XΧХ ZΖ ΓГ ΠП ΦФ ËЁ ÏЇ ÐĐ aа cс eе iі oοо pр xх yу ëё ïї "
    "μµ Δ\u2206 Ω\u2126 Å\u212b −–‒ -‐‑\xad ·⋅∙ |∣ ‖∥ ⟨\u2329〈 ⟩\u232a〉 ∘◦ /⁄∕ \\∖ ∗⁎ ○◯ ◇◊♢ ■▪ ✓✔ ✗✘ ¯ˉ ⎜⎟⎢⎥⎪"
).split()
_SHAPE_OF = {member: group[0] for group in _SAME_SHAPE for member in group}
_SHAPE_OF |= {shape: shape for shape in SHAPES if not "\ue000" <= shape <= "\uf8ff"}
AS_CYRILLIC = {group[0]: member for group in _SAME_SHAPE for member in group if "\u0400" <= member <= "\u04ff"}
# The model met each shape about equally often, but papers seldom have these.
RARE = CYRILLIC + "‚„¡‹›ªºƒ¦¤¢ıȷ¸˛\u0338"
# In some fonts these cannot be told apart, so to draw one for another is no lie.
_LOOK_ALIKES = (
    "Il1|ıι¦ i¡ |⎜ Oo0○ °˚º∘ ∘○o '’′´‘` \"”“″˝ ,‚¸ -−—_¯ .·˙ ·•● *∗⋆★ ~∼˜ ^ˆ∧ ∧Λ⋀ ∨⋁ ∪⋃ ∩⋂ Σ∑ Π∏ Δ△ ∇▽ /\u0338 <‹⟨ >›⟩ "
    "≤⩽≦ ≥⩾≧ εϵє ϵ∈ φϕф θϑ ρϱ ∅Øø fƒ ßβ YΥ 3З ⋄◇ ◆♦ ⊥⊤ ≃≅ →\u20d7↦ …⋯ κк "
    "⌈⎡⎛⎧ ⌊⎣⎝⎩ ⌉⎤⎞⎫ ⌋⎦⎠⎭"
).split()


def shape_of(character: str) -> str | None:
    """None if the model does not know it."""
    return _SHAPE_OF.get(character)


def _root(shape: str) -> str:
    """Without case, accent or style: small capitals, raised figures and script letters are honest too."""
    return (unicodedata.normalize("NFKD", shape)[0] if shape.isalnum() and shape not in LIGATURES else shape).lower()


_ROOTS = [_root(shape) for shape in SHAPES]


@cache
def look_alikes(shape: str) -> list[int]:
    """The places in SHAPES of the shapes that a font may honestly draw for this one."""
    alike, root = "".join(group for group in _LOOK_ALIKES if shape in group), _root(shape)
    return [place for place, other in enumerate(SHAPES) if other in alike or _ROOTS[place] == root]
