import pytest

from paperparts.core.errors import InputError
from paperparts.generator.dice import Dice
from paperparts.generator.escape import escape
from paperparts.generator.grammar import DISCIPLINES, SLOTS, Speaker, load_grammar
from paperparts.generator.latex import compile_pdf
from paperparts.reading.pdf import Pdf


def grammar_file(tmp_path, rules, **options):
    path = tmp_path / "my grammar.toml"
    path.write_text(f'extends = "physics"\n[rules]\n{rules}\n', **{"encoding": "utf-8"} | options)
    return str(path)


def speaker(name):
    return Speaker(load_grammar(name), Dice(0), dict.fromkeys(SLOTS, lambda: "slot"))


@pytest.mark.parametrize("discipline", DISCIPLINES)
def test_every_rule_derives_finished_text(discipline):
    say = speaker(discipline).say
    for rule in list(load_grammar(discipline).rules) * 5:
        words = say(rule).plain()
        assert words and "{" not in words


def test_a_users_rules_replace_ours_and_capital_rules_keep_their_choice(tmp_path):
    path = grammar_file(
        tmp_path, 'title = ["a {Bird} and a {Bird}"]\nBird = ["owl {int}"]', encoding="utf-8-sig", newline="\r\n"
    )
    first, second = speaker(path).say("title").plain().split(" and ")
    assert first == second and first.startswith("an owl ")


def test_a_rule_that_grows_without_bound_is_brought_to_an_end(tmp_path):
    say = speaker(grammar_file(tmp_path, 'title = ["{title} {title} {title}", "{title} {title}", "x"]')).say
    assert all(len(say("title").plain()) < 5000 for _ in range(20))


@pytest.mark.parametrize(
    ("rules", "message"),
    [
        ('title = ["{birds}"]', "'title' uses {birds}"),
        ('title = ["{loop}"]\nloop = ["and {loop}"]', "'loop' never ends"),
        ("title = []", "'title' must be a list"),
        ('title = "words"', "'title' must be a list"),
        ('title = ["{open"]', "'title' has a brace"),
        ('title = ["漢"]', "'title' has the character '漢'"),
        ("title = [", "my grammar.toml"),
    ],
)
def test_a_broken_grammar_names_the_rule(tmp_path, rules, message):
    with pytest.raises(InputError, match=message):
        load_grammar(grammar_file(tmp_path, rules))


def test_text_stays_text_in_latex(tmp_path):
    words = r"\input{x} 50% & $5 #1 a_b <c> [d] α é"
    preamble = r"\documentclass{article}\usepackage{lmodern}\usepackage[T1]{fontenc}\pagestyle{empty}"
    with Pdf(compile_pdf(preamble, rf"\begin{{document}}{escape(words)}\end{{document}}", {}, tmp_path)) as pdf:
        assert pdf.content(0).lines[0].text.replace(" ", "") == words.replace(" ", "")
