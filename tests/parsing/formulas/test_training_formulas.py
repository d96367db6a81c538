import numpy as np
import pytest

from paperparts.core.errors import InputError
from paperparts.parsing.formulas.models import SpanModel
from paperparts.parsing.training.formulas.examples import Manuscript, examples_of
from paperparts.parsing.training.formulas.sentences import is_formula, sentences_in
from paperparts.parsing.training.formulas.settings import FormulaSettings

ARTICLE = """<article><body><p>We let <inline-formula><tex-math>$x_i \\le 2$</tex-math></inline-formula> vary.
It grew 5% in CO<sub>2</sub> at 3 μm.</p></body></article>"""


def test_sentences_come_from_articles_and_from_tex(tmp_path):
    (tmp_path / "a.xml").write_text(ARTICLE, encoding="utf-8")
    (tmp_path / "b.tex").write_text(
        "\\newcommand{\\R}{\\mathbb{R}}\n\\begin{document}Take $x\\in\\R$ now. Then $\\input{x}$ fails.\\end{document}"
    )
    assert set(sentences_in(tmp_path)) == {
        r"We let $x_i \le 2$ vary.",
        r"It grew 5\% in CO\textsubscript{2} at 3 \(\mu \)m.",
        r"Take $x\in{\mathbb{R}}$ now.",
    }


def test_numbers_signs_and_bare_scripts_are_not_formulas():
    assert not any(map(is_formula, ["12", r"\pm", "_2", r"^{\circ}", r"5\,\mathrm{kg}"]))
    assert all(map(is_formula, ["x", r"\alpha", "1+1=2", r"\mathbb{R}"]))


def test_colour_labels_the_atoms_and_a_bad_paragraph_is_left_out(tmp_path):
    red = r"Let \pdfliteral direct{1 0 0 rg}$x=2$\pdfliteral direct{0 g} hold.\par"
    assert examples_of(tmp_path, Manuscript(0, [r"\undefined", red])).is_formula.tolist() == [0, 1, 1, 1, 0, 0]


def test_training_writes_a_model_that_the_parser_runs(tmp_path):
    pytest.importorskip("torch")
    from paperparts.parsing.training.formulas.train import train_formulas

    with pytest.raises(InputError, match="no sentences"):
        train_formulas(tmp_path / "run", FormulaSettings(data=(str(tmp_path),)))
    (tmp_path / "a.xml").write_text(ARTICLE, encoding="utf-8")
    settings = FormulaSettings(data=(str(tmp_path),), documents=2, paragraphs=3, steps=2, windows_per_step=2)
    weights = train_formulas(tmp_path / "run", settings, workers=1)
    assert SpanModel(weights).odds(np.zeros((3, 9), np.int64)).shape == (3,)
