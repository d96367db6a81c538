import pytest

from paperparts.core.geometry import Box
from paperparts.generator.latex import compile_pdf
from paperparts.parsing.formulas.display import display_latex
from paperparts.parsing.formulas.inline import inline_formulas
from paperparts.reading.pdf import Pdf

PREAMBLE = r"\documentclass{article}\usepackage{amsmath,amssymb}\pagestyle{empty}"


@pytest.fixture(scope="module", params=[1, 0], ids=["with Unicode maps", "without"])
def page_of(request, tmp_path_factory):
    formats = tmp_path_factory.mktemp("formats")

    def page(body):
        document = rf"\pdfgentounicode={request.param}\begin{{document}}{body}\end{{document}}"
        with Pdf(compile_pdf(PREAMBLE, document, {}, formats)) as pdf:
            return pdf.content(0)

    return page


def rebuilt(page):
    return display_latex(page.lines, Box.around(token.box for token in (*page.lines, *page.graphics)), page.rules)


@pytest.mark.parametrize(
    "latex",
    [
        r"E=mc^2",
        r"x_i^2+y_{i+1}\leq\alpha_{k_j}",
        r"f(x)=\frac{1}{1+e^{-x}}",
        r"\frac{\frac{a}{b}+1}{c}=\sqrt{x+y}.",
        r"\sum_{i=1}^{n}\log p(x_i)\neq\max_{k}z_k",
        r"\hat{y}=\mathbf{W}\mathcal{L}+\mathbb{E}[\overline{xy}]",
        r"\int_0^{\infty}g(t)dt=\mathrm{loss}",
        r"\|x\|\in\{0,1\}",
        r"\big\{a\big\}+\Bigg(b\Bigg)+\big[c\big]",  # these have the codes of a tab and a space
    ],
)
def test_display_formulas_come_back_as_written(page_of, latex):
    assert rebuilt(page_of(rf"\[{latex}\]")) == (latex.replace(r"\big", "").replace(r"\Bigg", ""), [])


def test_equation_numbers_are_kept(page_of):
    assert rebuilt(page_of(r"\begin{equation}a=b\end{equation}")) == (r"a=b \tag{1}", ["1"])
    latex, numbers = rebuilt(page_of(r"\begin{align}a&=b\\c&=d\end{align}"))
    assert numbers == ["1", "2"] and r"c=d \qquad \text{(2)}" in latex


@pytest.mark.parametrize(
    "latex",
    [
        r"A=\begin{pmatrix}1&0\\0&1\end{pmatrix}",
        r"y=\begin{cases}1&x>0\\0&x<0\end{cases}",
        r"\underbrace{a+b}_{c}=d",
        r"a\stackrel{\mathrm{def}}{=}b",
        r"\binom{n}{k}=1",
        r"\underset{x}{\mathrm{opt}}\,f",
        r"\boxed{a=b}",
        r"\sqrt[3]{x}=y",
    ],
)
def test_what_cannot_be_rebuilt_gives_no_latex(page_of, latex):
    assert rebuilt(page_of(rf"\[{latex}\]"))[0] is None


def test_inline_formulas_leave_the_prose_alone(page_of):
    page = page_of(r"Lemma 2 says (for $x_i\leq 3$) that $f(\alpha)=\frac{1}{n}$, and $k$-th terms grow 5\%.")
    assert [latex for _, _, latex in inline_formulas(page.lines[0], page.rules)] == [
        r"x_i\leq 3",
        r"f(\alpha)=\frac{1}{n}",
        "k",
    ]
