"""Algorithms and program code."""

from paperparts.generator.content import CodeListing
from paperparts.generator.dice import Dice
from paperparts.generator.grammar import Speaker
from paperparts.generator.text import Styled, Text


def make_listing(dice: Dice, speaker: Speaker, headed: bool = True) -> CodeListing:
    is_algorithm = dice.chance(0.55)
    lines: list[tuple[int, Text]] = []
    if is_algorithm:
        lines += [
            (0, Text.of(Styled(key, "bold"), " ", speaker.say("algorithm_step"))) for key in ("Input:", "Output:")
        ]
    blocks: list[str] = []
    for _ in range(dice.randint(1, dice.pick(5, 10, 18))):
        if len(blocks) < 2 and dice.chance(0.25):
            keyword, closing = dice.pick(("for", "do"), ("while", "do"), ("if", "then"))
            opening = Text.of(Styled(keyword, "bold"), " ", speaker.say("math"), " ", Styled(closing, "bold"))
            lines.append((len(blocks), opening if is_algorithm else Text.of(f"{keyword} {_call(dice, speaker)}:")))
            blocks.append(keyword)
        lines.append((len(blocks), speaker.say("algorithm_step") if is_algorithm else _statement(dice, speaker)))
        if blocks and dice.chance(0.4):
            keyword = blocks.pop()
            lines.append((len(blocks), Text.of(Styled(f"end {keyword}", "bold") if is_algorithm else "end")))
    return CodeListing(
        "algorithm" if is_algorithm else "code", speaker.say("method").capitalised() if headed else Text(), tuple(lines)
    )


def _name(speaker: Speaker) -> str:
    return speaker.say("thing").plain().lower().replace(" ", "_")


def _call(dice: Dice, speaker: Speaker) -> str:
    return f"{speaker.say('verb').plain()}({_name(speaker)}{dice.pick('', ', 1', ', n=10', '[i]')})"


def _statement(dice: Dice, speaker: Speaker) -> Text:
    name, call = _name(speaker), _call(dice, speaker)
    return Text.of(
        dice.pick(f"x = {call}", f"x.{call};", f"return {name}", f"# the {name}", f"import {name}", f"{name} += 1")
    )
