"""The LaTeX of one character. What is not listed here is never guessed at."""

import unicodedata
from functools import lru_cache

from paperparts.core.page import Style


def _commands(table: str) -> dict[str, str]:
    return {entry[0]: f"\\{entry[1:]} " for entry in table.split()}


GREEK = _commands(
    "αalpha βbeta γgamma δdelta ϵepsilon εvarepsilon ζzeta ηeta θtheta ϑvartheta ιiota κkappa λlambda μmu µmu "
    "νnu ξxi πpi ϖvarpi ρrho ϱvarrho σsigma ςvarsigma τtau υupsilon ϕphi φvarphi χchi ψpsi ωomega ΓGamma "
    "ΔDelta \u2206Delta ΘTheta ΛLambda ΞXi ΠPi ΣSigma ΥUpsilon ΦPhi ΨPsi ΩOmega \u2126Omega ℓell ℏhbar"
)
OPERATORS = {
    **{sign: sign for sign in "=<>+"},
    "−": "-",
    **_commands(
        "≤leq ≥geq ⩽leqslant ⩾geqslant ≠neq ≈approx ∼sim ≃simeq ≅cong ≡equiv ≜triangleq ≍asymp ∝propto "
        "≪ll ≫gg ≲lesssim "
        "≳gtrsim ≺prec ≻succ ⪯preceq ⪰succeq ∈in ∉notin ∋ni ⊂subset ⊃supset ⊆subseteq ⊇supseteq →to ←leftarrow "
        "↔leftrightarrow ⇒Rightarrow ⇐Leftarrow ⇔Leftrightarrow ↦mapsto ±pm ∓mp ×times ÷div ·cdot ⋅cdot ∘circ "
        "◦circ ⊕oplus ⊗otimes ⊙odot ∪cup ∩cap ∧wedge ∨vee ∖setminus \\setminus ⊥perp ⊢vdash"
    ),
}
LARGE_OPERATORS = _commands("∑sum ∏prod ∫int ∮oint ⋃bigcup ⋂bigcap ⋀bigwedge ⋁bigvee ⨁bigoplus ⨂bigotimes")
DELIMITERS = {
    **{sign: sign for sign in "()[]|/"},
    "{": r"\{",
    "}": r"\}",
    "‖": r"\|",
    "∥": r"\|",
    "∣": "|",
    **_commands("⟨langle ⟩rangle 〈langle 〉rangle \u2329langle \u232arangle ⌊lfloor ⌋rfloor ⌈lceil ⌉rceil"),
}
FUNCTIONS = frozenset(
    "arg cos cosh cot deg det dim exp gcd inf ker lim ln log max min Pr sin sinh sup tan tanh".split()
)
_OTHERS = {
    **{sign: sign for sign in "0123456789.,;:!?*"},
    "∗": "*",
    "%": r"\%",
    "#": r"\#",
    "-": r"\text{-}",
    "_": r"\_",
    **_commands(
        "∞infty ∂partial ∇nabla ∀forall ∃exists ¬neg ∅emptyset ′prime ⊤top †dagger ⋆star …ldots ⋯cdots •bullet"
    ),
}
_SIGNS = GREEK | OPERATORS | LARGE_OPERATORS | DELIMITERS | _OTHERS
ACCENTS = {
    "\u0302": "hat",
    "\u0303": "tilde",
    "\u0304": "bar",
    "\u0307": "dot",
    "\u0308": "ddot",
    "\u030c": "check",
    "\u20d7": "vec",
}
_ALPHABETS = {
    "DOUBLE-STRUCK": "mathbb", "SCRIPT": "mathcal", "FRAKTUR": "mathfrak", "BLACK-LETTER": "mathfrak",
    "BOLD ITALIC": "boldsymbol", "BOLD": "mathbf", "SANS-SERIF": "mathsf", "MONOSPACE": "mathtt",
}  # fmt: skip


def is_upright_letter(character: str, style: int) -> bool:
    return character.isascii() and character.isalpha() and not style & (Style.ITALIC | Style.MATH)


def is_variable(character: str, style: int) -> bool:
    return character.isalpha() and (
        bool(style & (Style.ITALIC | Style.MATH)) or character in GREEK or character > "\u2100"
    )


@lru_cache(maxsize=4096)
def latex_of(character: str, style: int) -> str | None:
    if character in _SIGNS:
        return (
            rf"\boldsymbol{{{_SIGNS[character]}}}" if style & Style.BOLD and character in GREEK else _SIGNS[character]
        )
    if character.isascii():
        if not character.isalpha():
            return None
        bold = "mathbf" if is_upright_letter(character, style) else "boldsymbol"
        return rf"\{bold}{{{character}}}" if style & Style.BOLD else character
    base, *marks = tuple(unicodedata.normalize("NFD", character))
    if marks:
        inner = latex_of(base, style)
        return rf"\{ACCENTS[marks[0]]}{{{inner}}}" if inner and len(marks) == 1 and marks[0] in ACCENTS else None
    # A letter of one of Unicode's mathematical alphabets names its plain form as a variant of font.
    variant = unicodedata.decomposition(character)
    inner = latex_of(chr(int(variant[7:], 16)), int(Style.MATH)) if variant.startswith("<font> ") else None
    command = next((command for name, command in _ALPHABETS.items() if name in unicodedata.name(character, "")), None)
    return rf"\{command}{{{inner}}}" if inner and command else inner
