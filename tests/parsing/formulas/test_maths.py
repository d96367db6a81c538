"""Formulas that pdflatex sets come back as they were written."""

import logging
import re

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from papers import document_of
from pdfs import rows

import paperparts
from paperparts.core.geometry import Box
from paperparts.formats.jats.mathml import is_plain_latex
from paperparts.generator.dice import Dice
from paperparts.generator.latex import compile_pdf
from paperparts.parsing.drafts import DraftBlock, rows_of
from paperparts.parsing.formulas.display import displays_in
from paperparts.parsing.formulas.parse import MOST_SIGNS, size_of, with_structures
from paperparts.parsing.formulas.regions import with_whole_formulas
from paperparts.parsing.formulas.rows import row_of
from paperparts.parsing.formulas.signs import rules_near, signs_of
from paperparts.parsing.formulas.tree import UnsureError
from paperparts.parsing.formulas.writing import latex_of
from paperparts.parsing.training.formulas.grammar import display_formula, inline_formula
from paperparts.reading.pdf import Pdf

DISPLAYS = [
    r"x_i^2+y_{i+1}\leq\alpha_{k_j}e^{-t^2}",
    r"\frac{\frac{a}{b}+1}{c}=\sqrt{x+\sqrt[3]{y}}.",
    r"\sum_{i=1}^n\log p(x_i)\neq\max_kz_k",
    r"\sum_{\substack{i<n\\j>i}}a_{ij}=\limsup_{n\to\infty}b_n",
    r"\hat{y}=\mathbf{W}\mathcal{L}+\mathbb{E}[\overline{xy}]+\widehat{abc}+\vec{v}",
    r"\int_0^{\infty}g(t)\,dt=\mathrm{loss}",
    r"\|x\|\in\{0,1\}",
    r"\left(\frac{a}{b}\right)^2+\left|\frac{c}{d}\right|",
    r"A=\begin{pmatrix}1&0\\0&x^2\end{pmatrix}\begin{bmatrix}a\\\vdots\\b\end{bmatrix}",
    r"y=\begin{cases}1&x>0\\\frac{1}{2}&\text{for all}\ x<0\end{cases}",
    r"\underbrace{a+b+c+d}_e=\overbrace{f+g+h+k}^n",
    r"a\overset{\mathrm{def}}{=}b\xrightarrow{f}c",
    r"\binom{n}{k}=1",
    r"x\mapsto y\Longrightarrow z\notin S\cong T",
    r"{}^{14}C+R^a{}_b+f''",
    r"\phi+\varphi+\epsilon+\varepsilon",
    r"\begin{aligned}a&=b+c\\d+e&\leq f\end{aligned}",
]
DOUBTFUL = [r"\boxed{a=b}", r"x=\begin{matrix}a\\b\end{matrix}", r"a\mathbin{\rlap{$+$}\times}b"]
OTHERS = {
    "numbered": r"\begin{equation}a=b\end{equation}",
    "rows": r"\begin{align}a&=b\\c&=d\end{align}",
    "separate": "\\[a=b+c\\]\n\n\\[x+y=z\\]",
    "interrupted": r"\[a=b\]where\[c=d\]",
    "cut up": r"\[x=\frac{a+b}{c}+y\]",
}
INLINE = [
    r"\mathrm{LayerNorm}(x+\mathrm{Sublayer}(x))",
    r"G_R(D)=\Gamma(R,S)",
    r"\frac{1}{\sqrt{d_k}}",
    r"\sum_{i=1}^nx_i^2\leq 3",
    r"2^{n_k}",
    r"\binom{n}{2}",
    "k",
]
PROSE = "The rest of this sentence is plain prose, and it goes on for long enough to fill a row of the page."
SETUPS = {
    "Computer Modern": (r"\usepackage{amssymb}", 1),
    "without Unicode maps": (r"\usepackage{amssymb}", 0),
    "Times": (r"\usepackage{amssymb,txfonts}", 1),
}


@pytest.fixture(scope="module", params=SETUPS)
def typeset(request, tmp_path_factory):
    formats, (fonts, maps) = tmp_path_factory.mktemp("formats"), SETUPS[request.param]
    preamble = rf"\documentclass{{article}}\usepackage{{amsmath}}{fonts}\pagestyle{{empty}}"
    return lambda body: compile_pdf(
        preamble, rf"\pdfgentounicode={maps}\begin{{document}}{body}\end{{document}}", {}, formats
    )


@pytest.fixture(scope="module")
def pages(typeset):
    bodies = {latex: rf"\[{latex}\]" for latex in DISPLAYS + DOUBTFUL} | OTHERS
    with Pdf(typeset(r"\newpage ".join(bodies.values()))) as pdf:
        return {name: pdf.content(number) for number, name in enumerate(bodies)}


def displays(page):
    return displays_in(page.lines, Box.around(line.box for line in page.lines), page)


def spans(document, style):
    return [(block.text[s.start : s.end], s) for block in document.blocks for s in block.spans if s.style == style]


def test_display_formulas_come_back_as_written(pages):
    assert [
        each.latex and each.latex.replace("\n", "") for latex in DISPLAYS for each in displays(pages[latex])
    ] == DISPLAYS


def test_what_is_in_doubt_gives_no_latex_and_the_log_says_why(pages, caplog):
    with caplog.at_level(logging.DEBUG, "paperparts"):
        assert [displays(pages[latex])[0].latex for latex in DOUBTFUL] == [None] * len(DOUBTFUL)
    assert len(re.findall(r"stays a picture: \S", caplog.text)) == len(DOUBTFUL)


def test_equation_numbers_are_kept(pages):
    assert [(each.latex, each.numbers) for each in displays(pages["numbered"])] == [(r"a=b \tag{1}", ["1"])]
    (both,) = displays(pages["rows"])
    assert both.numbers == ["2", "3"] and r"c&=d&&\text{(3)}" in both.latex


def test_separate_displays_are_kept_apart(pages):
    assert [each.latex for each in displays(pages["separate"])] == ["a=b+c", "x+y=z"]
    assert [(each.role, each.latex) for each in displays(pages["interrupted"])] == [
        ("formula", "a=b"),
        ("paragraph", None),
        ("formula", "c=d"),
    ]


def test_a_formula_that_the_layout_cut_up_is_whole_again(pages):
    page = pages["cut up"]
    drafts = [
        DraftBlock("paragraph" if at else "formula", rows_of([line], page.number, line.box), page.number, line.box)
        for at, line in enumerate(page.lines)
    ]
    (whole,) = with_whole_formulas(drafts, {page.number: page})
    assert len(drafts) > 1 and sum(len(row.lines) for row in whole.rows) == len(page.lines)


def test_inline_formulas_are_found_whole(typeset):
    body = " ".join(rf"{PROSE} We use \mbox{{${latex}$}}, as before." for latex in INLINE)
    document = paperparts.parse(typeset(rf"\sloppy {body} {PROSE}"))
    assert [span.latex for _, span in spans(document, "math")] == INLINE
    assert document.blocks[-1].text.count(PROSE) == len(INLINE) + 1


def test_a_formula_may_run_over_two_rows(typeset):
    document = paperparts.parse(typeset(rf"\raggedright {PROSE} {PROSE} We know that $f(x)=\break y+1$ holds. {PROSE}"))
    assert [span.latex for _, span in spans(document, "math")] == ["f(x)= y+1"]


def test_an_inline_formula_in_doubt_is_a_picture_over_its_glyphs(typeset):
    document = paperparts.parse(typeset(rf"{PROSE} {PROSE} We use $x=a\mathbin{{\rlap{{$+$}}\times}}b$ here. {PROSE}"))
    ((text, span),) = spans(document, "picture")
    assert text.startswith("x") and text.endswith("b") and span.place.box.width > 20


def test_units_tests_and_chemistry_stay_prose(typeset):
    prose = (
        r"Cells got 5~$\mu$M of TNF-$\alpha$ and CO$_2$ at 37$^\circ$C\textsuperscript{12}, and grew by 3.2 $\pm$ 0.4 "
        r"mm\textsuperscript{2} (\textit{P} $<$ 0.05, \textit{n} = 12), as \textit{E. coli} with \textit{lacZ} did."
    )
    assert spans(paperparts.parse(typeset(f"{PROSE} {prose} {PROSE}")), "math") == []


def test_a_paper_without_fonts_for_formulas_never_asks_the_model(monkeypatch):
    monkeypatch.setattr("paperparts.parsing.formulas.models.SpanModel.odds", None)
    document = document_of([("Text", rows(72, 100, "The mean was n = 5 in the first group", font="I"))])
    assert [span.style for span in document.blocks[0].spans] == ["italic"]


def test_the_grammar_writes_plain_latex():
    formulas = [write(Dice(seed)) for seed in range(300) for write in (inline_formula, display_formula)]
    assert [each for each in formulas if not is_plain_latex(each)] == []


def parsed(glyphs, rules):
    table = [(x, y - h, x + w, y, y, size, x, x + w, 1, 1) for _, x, y, w, h, size in glyphs]
    signs = signs_of("".join(glyph[0] for glyph in glyphs), bytes(len(glyphs)), np.array(table))
    size, bars = size_of(signs), np.array([(x, y, x + w, y + 0.4) for x, y, w in rules]).reshape(-1, 4)
    return latex_of(row_of(with_structures(signs + rules_near(Box(0, 0, 99, 99), bars, size, 0), size), size))


places = st.integers(0, 40)
glyphs = st.tuples(
    st.sampled_from("x1+=()[{|∑√→−.′ˆ⏟⎛⎝%\\&"),
    places,
    places,
    st.integers(1, 9),
    st.integers(1, 25),
    st.sampled_from((5, 7, 10)),
)


@settings(max_examples=300, derandomize=True, deadline=None)
@given(st.lists(glyphs, min_size=1, max_size=8), st.lists(st.tuples(places, places, st.integers(2, 30)), max_size=2))
def test_any_heap_of_glyphs_gives_sound_latex_or_a_reason(heap, rules):
    try:
        assert is_plain_latex(parsed(heap, rules))
    except UnsureError as error:
        assert str(error)


def test_an_endless_formula_is_refused():
    with pytest.raises(UnsureError, match="over"):
        parsed([("1", 6 * at, 10, 5, 7, 10) for at in range(MOST_SIGNS + 1)], [])
