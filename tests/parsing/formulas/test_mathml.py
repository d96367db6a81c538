from xml.etree.ElementTree import fromstring

import pytest

from paperparts.formats.jats.mathml import is_plain_latex, latex_of


def formula(inner):
    return fromstring(f'<inline-formula xmlns:m="http://www.w3.org/1998/Math/MathML">{inner}</inline-formula>')


@pytest.mark.parametrize(
    ("mathml", "latex"),
    [
        ("<msubsup><mi>σ</mi><mi>i</mi><mn>2</mn></msubsup>", r"\sigma _{i}^{2}"),
        ("<mfenced><mfrac><mn>1</mn><mi>n</mi></mfrac></mfenced>", r"\left(\frac{1}{n}\right)"),
        ('<mover><mi mathvariant="bold">x</mi><mo>¯</mo></mover>', r"\bar{\mathbf{x}}"),
        ("<mi>log</mi><mtext>5% of</mtext>", r"\log \text{5\% of}"),
        ("<mi>☃</mi>", None),
        ("<maction><mi>x</mi></maction>", None),
    ],
)
def test_mathml_becomes_latex(mathml, latex):
    assert latex_of(formula(f"<m:math>{mathml}</m:math>")) == latex


def test_tex_loses_its_document():
    source = r"\documentclass{minimal}\begin{document}$$a \le b$$\end{document}"
    assert latex_of(formula(f"<tex-math>{source}</tex-math>")) == r"a \le b"


@pytest.mark.parametrize("latex", [r"\input{x}", "a}{", r"\left( x", "a & b", "^^5cinput", "a$b", "5%", "", "x\\"])
def test_only_plain_latex_passes(latex):
    assert not is_plain_latex(latex)
