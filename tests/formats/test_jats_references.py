from xml.etree.ElementTree import fromstring

from paperparts.core.record import Name, Reference
from paperparts.formats.jats.references import printed_parts, reference_of

ROE = "<name><surname>Roe</surname><given-names>AB</given-names></name>"
LI = "<name><surname>Li</surname><given-names>K</given-names></name>"
PRINTED = f"""<ref id="r1"><label>[7]</label><mixed-citation>{ROE}, {LI}<etal/>
  <article-title>On <italic>E. coli</italic></article-title>. <source>J Things</source>.
  <year>2016a</year>;<volume>3</volume>(<issue>2</issue>):<fpage>5</fpage
  >–<lpage>9</lpage>. doi:<pub-id pub-id-type="doi">10.1000/x.1</pub-id><pub-id pub-id-type="pmid">123</pub-id>
  </mixed-citation></ref>"""


def test_the_fields_of_an_article():
    assert reference_of(fromstring(PRINTED)) == Reference(
        id="r1",
        label="7",
        authors=[Name(given="AB", family="Roe"), Name(given="K", family="Li")],
        title="On E. coli",
        venue="J Things",
        year=2016,
        volume="3",
        issue="2",
        pages="5-9",
        doi="10.1000/x.1",
    )


def test_the_printed_form_keeps_its_punctuation_and_names_its_parts():
    parts = printed_parts(fromstring(PRINTED))
    text = "Roe AB, Li K et al. On E. coli. J Things. 2016a;3(2):5–9. doi:10.1000/x.1"
    assert "".join(part.text for part in parts) == text
    assert [part.text for part in parts if part.field in ("family", "venue")] == ["Roe", "Li", "J Things"]


def test_a_book_has_a_title_and_no_venue_and_its_editors_stand_in_for_authors():
    book = fromstring(
        f'<ref><mixed-citation publication-type="book"><person-group person-group-type="editor">{ROE}</person-group>'
        "<source>Things</source><publisher-name>A Press</publisher-name></mixed-citation></ref>"
    )
    reference = reference_of(book)
    assert (reference.title, reference.venue, reference.publisher) == ("Things", None, "A Press")
    assert reference.authors == [Name(given="AB", family="Roe")]
    assert printed_parts(book) is None  # it has no punctuation
