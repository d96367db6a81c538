"""Random text from rules such as `{venue}<, vol. {volume}| {volume}|>`.

`<a|b>` is one of its choices, `{NAME}` is another rule and `{name}` is a value. A choice is not taken if it names a
value that is missing; when none is left, it gives nothing.
"""

import re
from collections.abc import Container, Iterator
from random import Random
from typing import NamedTuple

_SYMBOL = re.compile(r"[<|>]|\{\w+\}|[^<|>{]+")


class _Choice(NamedTuple):
    items: list["str | list[_Choice]"]
    needs: set[str]  # the values that it names itself


class TextRules:
    def __init__(self, **rules: str) -> None:
        self._rules = {name: _choices(iter(_SYMBOL.findall(rule))) for name, rule in rules.items()}

    def expand(
        self, rule: str, values: dict[str, str], random: Random, once: Container[str] = ()
    ) -> Iterator[tuple[str, str | None]]:
        """Pieces of text, each with the name of the value that it is. Those in `once` are missing after their use."""
        values, waiting = dict(values), list[str | list[_Choice]]([self._rules[rule]])
        while waiting:
            item = waiting.pop()
            if isinstance(item, list):
                if possible := [choice for choice in item if choice.needs <= values.keys()]:
                    waiting += reversed(random.choice(possible).items)
            elif not item.startswith("{"):
                yield item, None
            elif (name := item[1:-1]).isupper():
                waiting.append(self._rules[name])
            elif name in values:
                yield values.pop(name) if name in once else values[name], name


def _choices(symbols: Iterator[str]) -> list[_Choice]:
    """Up to the `>` that closes them."""
    choices = [_Choice([], set())]
    for symbol in symbols:
        if symbol == ">":
            break
        if symbol == "|":
            choices.append(_Choice([], set()))
        else:
            choices[-1].items.append(_choices(symbols) if symbol == "<" else symbol)
            if symbol.startswith("{") and symbol.islower():
                choices[-1].needs.add(symbol[1:-1])
    return choices
