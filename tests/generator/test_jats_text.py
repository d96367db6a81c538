from xml.etree.ElementTree import fromstring

from paperparts.formats.jats.text import plain_text, styled_text


def styled(xml):
    text, spans = styled_text(fromstring(xml))
    return text, [(text[span.start : span.end], span.style) for span in spans]


def test_spaces_are_single_and_spans_hug_their_words():
    assert styled("<p>\n In <bold> E. <italic>coli </italic></bold> CO<sub>2</sub>\n</p>") == (
        "In E. coli CO2",
        [("E. coli", "bold"), ("coli", "italic"), ("2", "subscript")],
    )


def test_what_is_printed_elsewhere_is_left_out():
    assert plain_text(fromstring("<td>a<break/>b<fn><p>note</p></fn>c<bold> </bold></td>")) == "a bc"


def test_deep_nesting_keeps_its_text():
    assert plain_text(fromstring("<bold>" * 2000 + "x" + "</bold>" * 2000)) == "x"
