"""Random mathematics, as LaTeX."""

from paperparts.generator.dice import Dice

_GREEK = "alpha beta gamma delta epsilon theta lambda mu pi rho sigma tau phi psi omega Delta Sigma Omega Phi".split()
_RELATIONS = ("=", "=", "=", "=", r"\leq", r"\geq", r"\approx", r"\in", r"\sim", "<", r"\propto")
_WORDS = ("softmax", "loss", "score", "Var", "KL", "rate", "total", "Precision", "Index", "tr", "sign")


def inline_formula(dice: Dice) -> str:
    if dice.chance(0.5):
        return _symbol(dice)
    if dice.chance(0.6):
        return f"{_symbol(dice)} {dice.choice(_RELATIONS)} {_sum(dice, dice.pick(1, 1, 2), depth=dice.pick(0, 0, 1))}"
    return _term(dice, depth=1)


def display_rows(dice: Dice) -> tuple[str, ...]:
    """One row, or several that are aligned at their `&`."""
    left = dice.pick(_symbol(dice), _call(dice, 0), rf"\mathrm{{{dice.choice(_WORDS)}}}", _term(dice, 1))
    relation = dice.choice(_RELATIONS)
    shape = dice.random()
    if shape < 0.07:
        cases = (rf"{_sum(dice, 1, 1)} & \text{{if }} {_symbol(dice)} > 0", rf"{_term(dice, 0)} & \text{{otherwise}}")
        return (left + r" = \begin{cases}" + r"\\".join(cases) + r"\end{cases}",)
    if shape < 0.12:
        columns = dice.randint(1, 4)
        rows = (
            " & ".join(dice.pick("0", "1", _symbol(dice)) for _ in range(columns)) for _ in range(dice.randint(2, 4))
        )
        kind = dice.pick("pmatrix", "bmatrix")
        return (left + rf" = \begin{{{kind}}}" + r"\\".join(rows) + rf"\end{{{kind}}}",)
    if shape < 0.17:
        words = [
            rf"\text{{{dice.pick('true', 'number of', 'total', 'mean')} {dice.pick('cases', 'counts', 'signal')}}}"
            for _ in "ab"
        ]
        return (rf"\text{{{dice.choice(_WORDS)}}} = \frac{{{words[0]}}}{{{words[1]}}} \times 100",)
    if shape < 0.68:
        condition = rf", \quad \forall {_symbol(dice)}" if dice.chance(0.15) else ""
        return (f"{left} {relation} {_sum(dice, dice.randint(1, 3), 2)}{condition}{dice.pick('', ',', '.')}",)
    chained = dice.chance(0.55)
    return tuple(
        f"{'' if row and chained else _symbol(dice)} &{relation} {_sum(dice, dice.randint(1, 3), 2)}"
        for row in range(dice.pick(2, 2, 2, 3, 3, 4, 6))
    )


def _letter(dice: Dice) -> str:
    return rf"\{dice.choice(_GREEK)} " if dice.chance(0.35) else dice.choice("abcdfghkmnpqrstuvwxyzABCDFHLMNPRTVWX")


def _symbol(dice: Dice) -> str:
    symbol = _letter(dice)
    if dice.chance(0.25):
        decorated = (rf"\hat{{{symbol}}}", rf"\bar{{{symbol}}}", rf"\tilde{{{symbol}}}")
        capital = dice.choice("ABDEHLNRSX")
        symbol = dice.pick(
            *decorated, rf"\mathcal{{{capital}}}", rf"\mathbb{{{capital}}}", rf"\mathbf{{{capital.lower()}}}"
        )
    if dice.chance(0.5):
        symbol += "_{" + dice.pick("i", "j", "t", "k", "0", "1", "ij", "t+1", "n-1", r"\mathrm{max}") + "}"
    if dice.chance(0.22):
        symbol += "^{" + dice.pick("2", "2", "*", r"\top", "-1", "(k)", "n", r"\prime") + "}"
    return symbol


def _call(dice: Dice, depth: int) -> str:
    name = dice.pick(_letter(dice), _letter(dice), r"\log", r"\exp", "p", rf"\mathrm{{{dice.choice(_WORDS)}}}")
    if depth:
        return rf"{name}\left({_sum(dice, dice.randint(1, 2), depth - 1)}\right)"
    separator = dice.pick(", ", ", ", r" \mid ")
    return f"{name}({separator.join(_symbol(dice) for _ in range(dice.randint(1, 2)))})"


def _term(dice: Dice, depth: int) -> str:
    if depth == 0 or dice.chance(0.25):
        return dice.pick(
            _symbol(dice), f"{_symbol(dice)} {_symbol(dice)}", _call(dice, 0), f"{dice.randint(2, 9)}{_symbol(dice)}"
        )
    inner = _sum(dice, dice.pick(1, 1, 2), depth - 1)
    return dice.pick(
        rf"\frac{{{inner}}}{{{_term(dice, 0)}}}",
        rf"\frac{{1}}{{{_symbol(dice)}}} {inner}",
        rf"\sum_{{i=1}}^{{{_letter(dice)}}} {inner}",
        rf"\{dice.pick('prod', 'sum', 'max', 'min')}_{{{_letter(dice)} \in {_letter(dice)}}} {inner}",
        rf"\int_{{0}}^{{\infty}} {inner} \, d{_letter(dice)}",
        rf"\left\| {inner} \right\|^2",
        rf"\mathbb{{E}}\left[ {inner} \right]",
        rf"\sqrt{{{inner}}}",
        rf"\underbrace{{{inner}}}_{{\text{{{dice.choice(_WORDS)}}}}}" if depth > 1 and dice.chance(0.3) else inner,
        _call(dice, depth),
    )


def _sum(dice: Dice, terms: int, depth: int) -> str:
    return dice.pick(" + ", " + ", " - ", r" \cdot ").join(
        _term(dice, depth if place < 2 else 0) for place in range(terms)
    )
