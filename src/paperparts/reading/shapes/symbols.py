"""The LaTeX of one character, in commands that both KaTeX and amssymb have. What is not listed is never guessed at."""

import unicodedata
from functools import cache


def _commands(table: str) -> dict[str, str]:
    """A command ends with a space, so that a letter may follow it."""
    return {entry[0]: f"\\{entry[1:]} " for entry in table.split()}


def _same(signs: str) -> dict[str, str]:
    return {sign: sign for sign in signs}


GREEK = _commands(
    "αalpha βbeta γgamma δdelta ϵepsilon εvarepsilon ɛvarepsilon ζzeta ηeta θtheta ϑvartheta ιiota κkappa ϰvarkappa "
    "λlambda μmu µmu νnu ξxi πpi ϖvarpi ρrho ϱvarrho σsigma ςvarsigma τtau υupsilon ϕphi ɸphi φvarphi χchi ψpsi "
    "ωomega ϝdigamma ΓGamma ΔDelta \u2206Delta ΘTheta ΛLambda ΞXi ΠPi ΣSigma ΥUpsilon ϒUpsilon ΦPhi ΨPsi ΩOmega "
    "\u2126Omega ℓell ℏhbar ħhbar ıimath ȷjmath ℘wp ℵaleph ℶbeth ℑIm ℜRe ðeth ℧mho 𝓁ell"
) | dict(zip("ΑΒΕΖΗΙΚΜΝΟΡΤΧο", "ABEZHIKMNOPTXo", strict=True))
ARROWS = _commands(
    "→to ←leftarrow ↔leftrightarrow ⇒Rightarrow ⇐Leftarrow ⇔Leftrightarrow ↦mapsto ⟶longrightarrow ⟵longleftarrow "
    "⟷longleftrightarrow ⟹Longrightarrow ⟸Longleftarrow ⟺Longleftrightarrow ⟼longmapsto ↪hookrightarrow "
    "↩hookleftarrow ↠twoheadrightarrow ↣rightarrowtail ⇀rightharpoonup ⇁rightharpoondown ↼leftharpoonup "
    "↽leftharpoondown ⇌rightleftharpoons ⇋leftrightharpoons ⇄rightleftarrows ⇆leftrightarrows ⇉rightrightarrows "
    "⇝rightsquigarrow ↑uparrow ↓downarrow ↕updownarrow ⇑Uparrow ⇓Downarrow ⇕Updownarrow ↗nearrow ↘searrow ↙swarrow "
    "↖nwarrow ↛nrightarrow ⇏nRightarrow ↷curvearrowright ↾upharpoonright ⊸multimap"
)
RELATIONS = {
    **_same("=<>"),
    **ARROWS,
    **_commands(
        "≤leq ≥geq ⩽leq ⩾geq ≦leqq ≧geqq ≠neq ≈approx ∼sim ~sim ≃simeq ≅cong ≡equiv ≜triangleq ≍asymp "
        "≐doteq ∝propto ≪ll ≫gg ⋘lll ⋙ggg ≲lesssim ≳gtrsim ⪅lessapprox ⪆gtrapprox ≶lessgtr ≷gtrless ≺prec ≻succ "
        "⪯preceq ⪰succeq ≼preccurlyeq ≽succcurlyeq ≾precsim ≿succsim ∈in ∊in ∉notin ∋ni ⊂subset ⊃supset ⊆subseteq "
        "⊇supseteq ⊊subsetneq ⊋supsetneq ⊈nsubseteq ⊉nsupseteq ⋐Subset ⊏sqsubset ⊐sqsupset ⊑sqsubseteq ⊒sqsupseteq "
        "⊥perp ⟂perp ⊢vdash ⊣dashv ⊨models ⊧models ⊩Vdash ⊬nvdash ⊭nvDash ∤nmid ∦nparallel ≁nsim ≇ncong ≮nless "
        "≯ngtr ≰nleq ≱ngeq ⊴trianglelefteq ⊵trianglerighteq ⊲lhd ⊳rhd ⋈bowtie ⌣smile ⌢frown ∴therefore ∵because "
        "≊approxeq ≑doteqdot ≒fallingdotseq ⋔pitchfork"
    ),
    "≔": ":=",
    "≕": "=:",
}
OPERATIONS = {
    **_same("+*"),
    **dict.fromkeys("−–-‐‑", "-"),
    **dict.fromkeys("∗⁎", "*"),
    **_commands(
        "±pm ∓mp ×times ÷div ·cdot ⋅cdot ∙bullet •bullet ∘circ ◦circ ⊕oplus ⊖ominus ⊗otimes ⊘oslash ⊙odot ⊛circledast "
        "∪cup ∩cap ⊎uplus ⊔sqcup ⊓sqcap ∧wedge ∨vee ⊻veebar ∖setminus \\setminus ⋆star ⋄diamond ≀wr ⨿amalg ⋉ltimes "
        "⋊rtimes ⊞boxplus ⊟boxminus ⊠boxtimes ⊡boxdot ∔dotplus ◁triangleleft ▷triangleright "
        "◯bigcirc ○bigcirc \u20ddbigcirc ⧵setminus"
    ),
}
INTEGRALS = _commands("∫int ∬iint ∭iiint ∮oint")
LARGE_OPERATORS = INTEGRALS | _commands(
    "∑sum ∏prod ∐coprod ⋃bigcup ⋂bigcap ⋀bigwedge ⋁bigvee ⨁bigoplus ⨂bigotimes ⨀bigodot ⨄biguplus ⨆bigsqcup"
)
OPENING = {**_same("(["), "{": r"\{", **_commands("⟨langle 〈langle \u2329langle ⌊lfloor ⌈lceil")}
CLOSING = {**_same(")]"), "}": r"\}", **_commands("⟩rangle 〉rangle \u232arangle ⌋rfloor ⌉rceil")}
BARS = dict.fromkeys("|∣", "|") | dict.fromkeys("‖∥", r"\|")
DELIMITERS = OPENING | CLOSING | BARS | dict.fromkeys("/∕⁄", "/")
_OTHERS = {
    **_same("0123456789.,;:!?@"),
    **{sign: "\\" + sign for sign in "%#_&$"},
    **dict.fromkeys("′'’", r"\prime "),
    "″": r"\prime \prime ",
    "‴": r"\prime \prime \prime ",
    "∶": ":",
    "°": r"{}^{\circ}",
    **_commands(
        "∞infty "
        "∂partial ∇nabla ∀forall ∃exists ∄nexists ¬neg ∅emptyset Øemptyset ⊤top ⊺intercal †dagger ‡ddagger …ldots "
        "⋯cdots ⋮vdots ⋱ddots ∠angle ∡measuredangle △triangle ▽triangledown □square ◻square ■blacksquare ◊lozenge "
        "♢diamondsuit ♣clubsuit ♠spadesuit ♡heartsuit ♯sharp ♭flat ♮natural √surd ∁complement ✓checkmark ★bigstar"
    ),
}
SIGNS = GREEK | RELATIONS | OPERATIONS | LARGE_OPERATORS | DELIMITERS | _OTHERS
FUNCTIONS = frozenset(
    "arccos arcsin arctan arg cos cosh cot coth csc deg det dim exp gcd hom inf ker lg lim liminf limsup ln log max "
    "min Pr sec sin sinh sup tan tanh".split()
)
ACCENTS = {
    **dict.fromkeys("\u0302ˆ^", "hat"),
    **dict.fromkeys("\u0303˜", "tilde"),
    **dict.fromkeys("\u0304\u0305¯ˉ‾", "bar"),
    **dict.fromkeys("\u0307˙", "dot"),
    **dict.fromkeys("\u0308¨", "ddot"),
    **dict.fromkeys("\u030cˇ", "check"),
    **dict.fromkeys("\u0306˘", "breve"),
    **dict.fromkeys("\u0301´", "acute"),
    **dict.fromkeys("\u0300`", "grave"),
    **dict.fromkeys("\u030a˚", "mathring"),
    "\u20d7": "vec",
}
NEGATION = "\u0338"
TEXT_ESCAPES = str.maketrans(
    {"\\": r"\textbackslash{}", "^": r"\textasciicircum{}", "~": r"\textasciitilde{}", "−": "-"}
    | {sign: "\\" + sign for sign in "%#_&${}"}
)
_ALPHABETS = {
    "DOUBLE-STRUCK": "mathbb", "SCRIPT": "mathcal", "FRAKTUR": "mathfrak", "BLACK-LETTER": "mathfrak",
    "SANS-SERIF": "mathsf", "MONOSPACE": "mathtt", "BOLD ITALIC": "boldsymbol", "BOLD": "mathbf",
}  # fmt: skip


@cache
def plain_form(character: str) -> tuple[str, str | None]:
    """A letter of Unicode's mathematical alphabets as a plain one, with its alphabet's command; "" is for italics.

    Any other character has None.
    """
    variant = unicodedata.decomposition(character)
    if character in SIGNS or not variant.startswith("<font> "):
        return character, None
    name = unicodedata.name(character)
    return chr(int(variant[7:], 16)), next((command for word, command in _ALPHABETS.items() if word in name), "")


def in_alphabet(latex: str, alphabet: str | None) -> str:
    if alphabet == "mathbf" and not latex.isalnum():
        alphabet = "boldsymbol"  # \mathbf leaves small Greek letters and signs as they are
    return rf"\{alphabet}{{{latex.strip()}}}" if alphabet else latex


@cache
def symbol_latex(character: str) -> str | None:
    if character in SIGNS:
        return SIGNS[character]
    if character.isascii():
        return character if character.isalpha() else None
    plain, alphabet = plain_form(character)
    if alphabet is not None:
        return (inner := symbol_latex(plain)) and in_alphabet(inner, alphabet)
    base, mark = (parts := unicodedata.normalize("NFD", character))[0], parts[1:]
    if mark and (inner := symbol_latex(base)):
        if mark == NEGATION:
            return rf"\not {inner}"
        return rf"\{ACCENTS[mark]}{{{inner.strip()}}}" if mark in ACCENTS else None
    return None
