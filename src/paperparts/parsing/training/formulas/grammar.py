"""Random mathematics with every construction that the parser knows, in the proportions of many fields."""

import string

from paperparts.generator.dice import Dice
from paperparts.reading.shapes.symbols import FUNCTIONS


def _commands(names: str) -> list[str]:
    return [f"\\{name} " for name in names.split()]


_GREEK = _commands(
    "alpha beta gamma delta epsilon zeta eta theta kappa lambda mu nu xi pi rho sigma tau phi varphi chi psi omega "
    "Gamma Delta Theta Lambda Pi Sigma Phi Psi Omega ell"
)
_RELATIONS = [*"======<>", ":=", *_commands("leq geq leq in in to neq approx sim equiv subset subseteq")]
_RARE_RELATIONS = _commands(
    "mapsto notin cong simeq propto ll gg succ preceq perp Rightarrow Leftrightarrow Longrightarrow longrightarrow "
    "leftarrow hookrightarrow supset models vdash lesssim"
)
_OPERATIONS = [*"++++---/", *_commands("cdot times")]
_RARE_OPERATIONS = ["*", *_commands("pm circ otimes oplus cup cap wedge vee setminus")]
_ACCENTS = _commands("hat hat bar bar tilde vec dot ddot check widehat widetilde overline")
_LARGE = _commands("sum sum sum prod bigcup bigcap bigoplus")
_FUNCTIONS = _commands("log log ln exp sin cos " * 2 + " ".join(sorted(FUNCTIONS)))
_NAMES = (
    "Var Cov softmax LayerNorm ReLU KL tr Tr sign rank diag Hom End Aut GL SL Spec Re Im span supp id MSE Ker".split()
)
_NOUNS = "cost rate loss mass area score error time factor constant value".split()
_LABELS = "eff max min in out ref tot opt obs new old T c B ext true train loss avg red init".split()
_PHRASES = ["if", "for all", "and", "otherwise", "for", "where", "such that", "subject to", "is even", "number of"]
_BRACKETS = [*[("(", ")")] * 6, ("[", "]"), ("[", "]"), (r"\{", r"\}"), ("|", "|"), (r"\|", r"\|")]
_RARE_BRACKETS = [(r"\langle ", r"\rangle "), (r"\lfloor ", r"\rfloor "), (r"\lceil ", r"\rceil "), ("[", ")")]


def inline_formula(dice: Dice) -> str:
    shape, depth = dice.random(), dice.pick(0, 0, 1, 1, 1, 2)
    if shape < 0.12:
        return _symbol(dice)
    if shape < 0.3:
        return _sum(dice, max(depth, 1))
    if shape < 0.36:
        return dice.pick("", f"{_letter(dice)}=") + dice.pick("{}", "({})", "({})", "[{}]").format(_list(dice))
    if shape < 0.4:
        return _letter(dice) + dice.pick(":", r"\colon ") + rf"{_symbol(dice)}\to {_symbol(dice)}"
    if shape < 0.44:
        sides = (dice.choice(_OPERATIONS).join(_number(dice) for _ in range(dice.randint(1, 4))) for _ in "ab")
        return dice.pick("=", "=", _relation(dice)).join(sides)
    if shape < 0.47:
        return f"({_sum(dice, 1)}){dice.pick('/', '', _operation(dice))}{_term(dice, depth)}"
    return _statement(dice, depth) + (_aside(dice) if dice.chance(0.12) else "")


def display_formula(dice: Dice) -> str:
    shape = dice.random()
    if shape < 0.6:
        return _statement(dice, dice.pick(1, 2, 2, 3)) + (_aside(dice) if dice.chance(0.2) else "")
    if shape < 0.7:
        rows = [rf"{_sum(dice, 1)}&\text{{if }}{_statement(dice, 0)}" for _ in range(dice.randint(1, 3))]
        return _term(dice, 1) + "=" + _grid("cases", [*rows, rf"{_sum(dice, 1)}&\text{{otherwise}}"])
    if shape < 0.83:
        matrices = (_matrix(dice) for _ in range(dice.pick(1, 1, 2)))
        return f"{_symbol(dice)}={dice.pick('', _term(dice, 1))}{''.join(matrices)}"
    lefts = [_term(dice, 1) if row == 0 or shape < 0.92 else "" for row in range(dice.randint(2, 4))]
    return _grid("aligned", [f"{left}&{_relation(dice)}{_sum(dice, 2)}" for left in lefts])


def _grid(environment: str, rows: list[str]) -> str:
    return rf"\begin{{{environment}}}{{}}" + r"\\{}".join(rows) + rf"\end{{{environment}}}"


def _matrix(dice: Dice) -> str:
    columns = dice.randint(1, 4)
    rows = ["&".join(dice.pick("0", "1", _sum(dice, 0), _term(dice, 1)) for _ in range(columns)) for _ in range(2)]
    if dice.chance(0.25):
        rows.insert(1, "&".join(r"\ddots" if column == 1 else r"\vdots" for column in range(columns)))
    return _grid(dice.pick("pmatrix", "bmatrix", "bmatrix", "vmatrix"), rows)


def _statement(dice: Dice, depth: int) -> str:
    sides = [_term(dice, min(depth, 1)), *(_sum(dice, depth) for _ in range(dice.pick(1, 1, 1, 1, 2)))]
    if dice.chance(0.12):
        words = rf"\text{{{_name(dice)} {dice.choice(_NOUNS)}}}"
        sides[dice.pick(0, 0, -1)] = dice.pick(_named(dice), _named(dice), _number(dice), words)
    return sides[0] + "".join(_relation(dice) + side for side in sides[1:])


def _name(dice: Dice) -> str:
    """Made up, if not common, so that the model cannot learn all names by heart."""
    letters = "".join(dice.choice("aeiou" if at % 2 else "bcdfghlmnprstv") for at in range(dice.randint(2, 7)))
    return dice.pick(*dice.sample(_NAMES, 2), dice.choice(_NOUNS), letters, letters.title(), letters[:3].upper())


def _named(dice: Dice) -> str:
    alphabet = dice.pick("mathrm", "mathrm", "mathrm", "text", "mathit", "mathsf", "mathtt")
    return rf"\{alphabet}{{{_name(dice)}}}" + dice.pick("", "", f"_{{{_script(dice)}}}")


def _aside(dice: Dice) -> str:
    return dice.pick(
        "," + dice.pick("", r"\ ", r"\quad ", r"\;", r"\qquad ") + _statement(dice, 0),
        rf"\quad\text{{{dice.choice(_PHRASES)} }}{_statement(dice, 0)}",
        rf",\ \forall {_letter(dice)}\in {_symbol(dice)}",
        rf"\pmod{{{dice.pick(_letter(dice), _number(dice))}}}",
        rf"\,\mathrm{{{dice.pick('m/s', 'kg', 'eV', 'K', 'cm^{-1}')}}}",
    )


def _relation(dice: Dice) -> str:
    if dice.chance(0.02):
        return dice.pick(r"\overset{\mathrm{def}}{=}", rf"\xrightarrow{{{_symbol(dice)}}}", r"\not\equiv ")
    return dice.choice(_RARE_RELATIONS if dice.chance(0.15) else _RELATIONS)


def _operation(dice: Dice) -> str:
    return dice.choice(_RARE_OPERATIONS if dice.chance(0.15) else _OPERATIONS)


def _number(dice: Dice) -> str:
    digit = str(dice.randint(0, 9))
    if dice.chance(0.05):
        return f"{dice.uniform(0, 9):.{dice.randint(3, 10)}f}" + dice.pick("", "", r"\%", r"\times 10^{-3}")
    return dice.pick("0", "1", "2", digit, digit, str(dice.randint(10, 2000)), f"{dice.uniform(0, 20):.2f}")


def _letter(dice: Dice) -> str:
    return dice.choice(_GREEK if dice.chance(0.27) else string.ascii_letters + "xxyznnkfta")


def _script(dice: Dice) -> str:
    letter = dice.choice("ijknmt")
    plain = (letter, letter, _letter(dice), _number(dice), dice.choice("0122"), f"{letter}{dice.choice('+-')}1")
    if dice.chance(0.75):
        return dice.choice(plain)
    label = rf"\mathrm{{{dice.choice(_LABELS)}}}"
    nested = f"{_letter(dice)}{dice.choice('_^')}{{{dice.choice(plain)}}}"
    return dice.pick(label, label, nested, f"({letter})", f"{letter},{_letter(dice)}", f"i{letter}", "-" + plain[2])


def _symbol(dice: Dice) -> str:
    symbol, capital = _letter(dice), dice.choice("ABCDEFGHKLMNOPQSTXZ")
    if dice.chance(0.18):
        styled = (rf"\mathcal{{{capital}}}", rf"\mathbb{{{dice.choice('RRNZCQEP')}}}", rf"\boldsymbol{{{symbol}}}")
        bold = rf"\mathbf{{{dice.choice(string.ascii_letters)}}}"
        symbol = dice.pick(*styled, *styled, bold, bold, bold, rf"\mathfrak{{{dice.choice('gpmhS')}}}")
    if dice.chance(0.1):
        symbol = f"{dice.choice(_ACCENTS)}{{{symbol}}}"
    if dice.chance(0.38):
        symbol += f"_{{{_script(dice)}}}"
    if dice.chance(0.22):
        symbol += "^{" + dice.pick("2", "2", "-1", "*", r"\prime", r"\top", *(_script(dice) for _ in range(4))) + "}"
    return symbol


def _list(dice: Dice) -> str:
    letter, dots = _letter(dice), dice.pick(r"\ldots ", r"\ldots ", "...", r"\cdots ")
    item = dice.pick(_symbol, _number)
    items = ",".join(item(dice) for _ in range(dice.randint(2, 4)))
    return dice.pick(items, f"{letter}_{{1}},{dots},{letter}_{{n}}", f"1,2,{dots},{letter}", f"{_symbol(dice)},{items}")


def _bracketed(dice: Dice, inner: str, depth: int) -> str:
    opening, closing = dice.choice(_RARE_BRACKETS if dice.chance(0.12) else _BRACKETS)
    if depth and dice.chance(0.5):
        return rf"\left{opening}{inner}\right{closing}"
    return opening + inner + closing


def _call(dice: Dice, depth: int) -> str:
    name = dice.pick(
        *(_symbol(dice) for _ in "abc"), dice.choice(_FUNCTIONS), rf"\operatorname{{{_name(dice)}}}", _named(dice)
    )
    inner = dice.pick(",", ",", ",", ";", r"\mid ", "|").join(_sum(dice, depth) for _ in range(dice.pick(1, 1, 1, 2)))
    return rf"{name}\left({inner}\right)" if dice.chance(0.2) else f"{name}({inner})"


def _term(dice: Dice, depth: int) -> str:
    if depth == 0 or dice.chance(0.3):
        symbol = _named(dice) if dice.chance(0.03) else _symbol(dice)
        return dice.pick(symbol, symbol, symbol, _number(dice), _number(dice) + symbol, symbol + _symbol(dice))
    if dice.chance(0.38):
        return _call(dice, depth - 1)
    inner, other = _sum(dice, depth - 1), _term(dice, depth - 1)
    if dice.chance(0.12):
        return _rare_term(dice, inner, other)
    index = dice.choice("ijkn")
    return dice.pick(
        rf"\frac{{{inner}}}{{{other}}}",
        rf"\frac{{{other}}}{{{inner}}}",
        rf"\frac{{1}}{{{_symbol(dice)}}}{other}",
        rf"\sqrt{{{inner}}}",
        rf"{dice.choice(_LARGE)}_{{{index}=1}}^{{{_script(dice)}}}{inner}",
        dice.pick(*_LARGE, r"\max", r"\min", r"\sup") + rf"_{{{index}\in {_symbol(dice)}}}{inner}",
        rf"\int_{{{_script(dice)}}}" + dice.pick("", r"^{\infty}") + rf"{inner}\,d{_letter(dice)}",
        f"{dice.choice(_FUNCTIONS)}{other}",
        f"e^{{{dice.pick('', '-')}{_sum(dice, 0)}}}",
        _bracketed(dice, inner, depth) + dice.pick("", "^{2}", f"_{{{_script(dice)}}}"),
        other + _bracketed(dice, inner, depth),
        _bracketed(dice, _list(dice), 0),
        dice.pick(r"\partial ", r"\nabla ", "-", "-", r"\neg ") + _symbol(dice),
    )


def _rare_term(dice: Dice, inner: str, other: str) -> str:
    letter = _letter(dice)
    return dice.pick(
        rf"\binom{{{_sum(dice, 0)}}}{{{letter}}}",
        rf"\sqrt[{dice.choice('3n')}]{{{inner}}}",
        rf"\lim_{{{letter}\to\infty}}{inner}",
        rf"\overline{{{inner}}}",
        rf"\{{{letter}\in {_symbol(dice)}" + dice.pick(":", r"\mid ") + rf"{_statement(dice, 0)}\}}",
        rf"\underbrace{{{inner}+{other}+{letter}}}_{{\text{{{dice.choice(_LABELS)}}}}}",
        rf"\overrightarrow{{{dice.choice('AOP')}B}}",
        rf"\sum_{{\substack{{i<{letter}\\j\neq i}}}}{other}",
        rf"{{}}^{{{_number(dice)}}}{letter}",
        rf"{letter}^{{\frac{{1}}{{{_number(dice)}}}}}",
        rf"\frac{{{_named(dice)}}}{{{_named(dice)}}}",
        f"{letter}!",
        r"\infty ",
    )


def _sum(dice: Dice, depth: int) -> str:
    terms = [_term(dice, depth if place < 2 else 0) for place in range(dice.pick(1, 1, 1, 2, 2, 3) if depth else 1)]
    if not depth and dice.chance(0.3):
        terms.append(_term(dice, 0))
    return terms[0] + "".join(_operation(dice) + term for term in terms[1:])
