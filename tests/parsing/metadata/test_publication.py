import pytest
from hypothesis import given
from hypothesis import strategies as st
from pdfs import build, rows, text

import paperparts
from paperparts.core.document import Block, PageBox, Source
from paperparts.core.geometry import Box
from paperparts.core.page import PaperContent
from paperparts.parsing.metadata.publication import read_publication
from paperparts.parsing.metadata.publication.language import language_of

TITLE = "How glaciers slide over wet rock"
OWN, OTHER = "10.1234/ice.2020.17", "10.5555/other.99"


def block(role, words, page=0, y=0):
    return Block(id="", role=role, text=words, regions=[PageBox(page, Box(0, y, 100, y + 10))])


def facts(*passages, xmp=""):
    """Each passage is a role, a text and perhaps a page. They stand one below the other."""
    blocks = [block("title", TITLE), block("authors", "Ann Abel, Bo Borel")]
    blocks += [block(*each, y=20 * row) for row, each in enumerate(passages)]
    return read_publication(Source("", "", ""), PaperContent({}, 9, "point", xmp=[xmp]), blocks)[1]


def located(metadata):
    return " ; ".join(str(getattr(metadata, name) or "") for name in ("venue", "year", "volume", "issue", "pages"))


@pytest.mark.parametrize(
    ("head", "expected"),
    [
        ("A. Abel et al. / Cold Regions Science 17 (2018) 24–46", "Cold Regions Science ; 2018 ; 17 ;  ; 24-46"),
        ("Abel et al. Ice Open (2017) 17:60", "Ice Open ; 2017 ; 17 ;  ; 60"),
        ("J Cold Exp. 2016 May;8(3):e230-5.", "J Cold Exp ; 2016 ; 8 ; 3 ; e230-e235"),
        ("Int. J. Ice Sci. 2017, 18, 1081", "Int. J. Ice Sci. ; 2017 ; 18 ;  ; 1081"),
        ("PHYSICAL ICE B 97, 012345 (2018)", "PHYSICAL ICE B ; 2018 ; 97 ;  ; 012345"),
        ("ICES 500, 1–12 (2021)", "ICES ; 2021 ; 500 ;  ; 1-12"),
        ("A&I 641, A6 (2020)", "A&I ; 2020 ; 641 ;  ; A6"),
        ("The Glacial Journal, 900:12 (15pp), 2020 September 1", "The Glacial Journal ; 2020 ; 900 ;  ; 12"),
        ("TRANSACTIONS ON ICE, VOL. 39, NO. 6, JUNE 2017", "TRANSACTIONS ON ICE ; 2017 ; 39 ; 6 ; "),
        ("Trans. Ice, Vol. 38, No. 4, Article 65. Publication date: July 2019.", "Trans. Ice ; 2019 ; 38 ; 4 ; 65"),
        ("Frost 181, 271–280, April 16, 2020 © 2020 Cold Press", "Frost ; 2020 ; 181 ;  ; 271-280"),
        ("FROST | VOL 521 | 28 MAY 2015", "FROST ; 2015 ; 521 ;  ; "),
        ("PICE | March 3, 2020 | vol. 117 | no. 9 | 4609–4616", "PICE ; 2020 ; 117 ; 9 ; 4609-4616"),
        ("Vol. 28, No. 5 / 2 March 2020 / Ice Express 6123", " ; 2020 ; 28 ; 5 ; "),
        ("Atmos. Ice Phys., 20, 1–15, 2020", "Atmos. Ice Phys. ; 2020 ; 20 ;  ; 1-15"),
        ("J. Ice Mech. (2020), vol. 882, A12.", "J. Ice Mech. ; 2020 ; 882 ;  ; A12"),
        ("Rev. Gelo, Recife, v. 33, n. 3, p. 1-19, 2024.", "Rev. Gelo ; 2024 ; 33 ; 3 ; 1-19"),
        ("Вестник Льда. 2020. Т. 12. № 3. С. 45–52", "Вестник Льда ; 2020 ; 12 ; 3 ; 45-52"),
        ("Abel. eIce 2012;1:e00353. DOI: 10.7554/eIce.00353", "eIce ; 2012 ; 1 ;  ; e00353"),
        ("Published as a conference paper at ICIS 2020", "ICIS 2020 ; 2020 ;  ;  ; "),
        ("Frost Letters 10(0)", "Frost Letters ;  ; 10 ;  ; "),
        ("ICES 000, 1–12 (2021)", "ICES ; 2021 ;  ;  ; "),
        ("JOURNAL OF LATEX CLASS FILES, VOL. 14, NO. 8, AUGUST 2015", " ;  ;  ;  ; "),
        ("Downloaded from Ice Library on 28 April 2023 at 12:30", " ;  ;  ;  ; "),
        ("Under review as a conference paper at ICIS 2020", " ; 2020 ;  ;  ; "),
        ("Sliding in Greenland, 1990–2010 | 12", " ;  ;  ;  ; "),
        ("The 2004 Surge of a Glacier", " ;  ;  ;  ; "),
        ("Received: 18 August 2016 | Accepted: 3 January 2017", " ;  ;  ;  ; "),
    ],
)
def test_running_heads(head, expected):
    assert located(facts(("furniture", head))) == expected


@pytest.mark.parametrize(
    ("note", "expected"),
    [
        (f"Citation: Abel A, Borel B (2022) {TITLE}. Ice Med 19(1): e1003.", "Ice Med ; 2022 ; 19 ; 1 ; e1003"),
        (
            "Proceedings of the 5th Meeting on Ice, pages 7–18 July 5 - 10, 2020. ©2020 Ice Society",
            "Proceedings of the 5th Meeting on Ice ; 2020 ;  ;  ; 7-18",
        ),
        (
            f"Ann Abel. 2021. {TITLE}. In Conference on Ice, Snow, and Firn (ISF ’21), March 3–10, 2021. 14 pages.",
            "Conference on Ice, Snow, and Firn (ISF ’21) ; 2021 ;  ;  ; ",
        ),
        ("3rd Conference on Ice (CoI 2018), Oslo, Norway.", "3rd Conference on Ice (CoI 2018) ; 2018 ;  ;  ; "),
        ("Received 3 December 2016; Published online 24 May 2017 © 2016 The Authors", " ; 2017 ;  ;  ; "),
        ("(Dated: January 24, 2018)", " ; 2018 ;  ;  ; "),
        ("¹ C. Cantor, Ice Review 12 (1999) 1–9.", " ;  ;  ;  ; "),
        ("† Her notes were published posthumously in 1948.", " ;  ;  ;  ; "),
        (f"An earlier version appeared as {TITLE}, Ice Letters 3 (2001) 4–5.", " ;  ;  ;  ; "),
        ("Polar Institute, Storgata 12, 9008 Tromsø", " ;  ;  ;  ; "),
    ],
)
def test_small_print(note, expected):
    assert located(facts(("footnote", note))) == expected


def test_the_venue_is_in_full_where_a_masthead_or_the_pdf_has_it():
    head = ("furniture", "Jpn J Ice 2020, 4, 7", 1)
    assert facts(("furniture", "Japanese Journal"), ("furniture", "of Ice"), head).venue == "Japanese Journal of Ice"
    for name, venue in (("Japanese Journal of Ice", "Japanese Journal of Ice"), ("Cold Press", "Jpn J Ice")):
        assert facts(head, xmp=f"<prism:publicationName>{name}</prism:publicationName>").venue == venue


def test_a_masthead_apart_from_the_volume():
    heads = [("furniture", name, page) for page in (0, 1) for name in ("Research Article", "Polar Biology")]
    found = facts(*heads, ("furniture", "Volume 2016, Article ID 7245947, 4 pages"))
    assert located(found) == "Polar Biology ; 2016 ; 2016 ;  ; 7245947"


@pytest.mark.parametrize(
    ("passages", "doi"),
    [
        ([("furniture", f"(https://doi.org/{OWN}).")], OWN),
        ([("footnote", "doi:10.1016/S2352-3026(20)30366-5.")], "10.1016/S2352-3026(20)30366-5"),
        ([("footnote", "DOI: 10.1234/ ice. 2020.17. Printed in Norway")], OWN),
        ([("footnote", f"Digital Object Identifier {OWN}")], OWN),
        ([("footnote", f"Data are at https://doi.org/{OTHER}"), ("footnote", f"© 2020 Cold Press. {OWN}")], OWN),
        ([("footnote", f"DOI: {OWN}.002"), ("footnote", f"DOI: {OWN}.002"), ("footnote", f"DOI: {OWN}")], OWN),
        ([("paragraph", f"doi:{OWN}", 8), ("paragraph", "Cite this article as: Abel et al.", 8)], OWN),
        ([("footnote", f"¹ C. Cantor, Ice, 1999, doi:{OTHER}")], None),
        ([("footnote", f"The original article can be found at https://doi.org/{OTHER}")], None),
        ([("footnote", f"¹ C. Cantor, On ice (published by Cold Press, 1999), doi:{OTHER}")], None),
        ([("paragraph", f"{'Ice slides. ' * 20} (doi:{OTHER})"), ("reference", f"doi:{OTHER}")], None),
        ([("caption", f"doi:{OWN}.g001")], None),
        ([("footnote", "https://doi.org/10.1145/nnnnnnn.nnnnnnn")], None),
    ],
)
def test_the_doi_is_the_papers_own(passages, doi):
    assert facts(*passages).doi == doi


def test_xmp_counts_only_where_the_page_bears_it_out():
    xmp = f'<rdf:Description prism:doi="{OWN}" prism:volume="4" prism:number="2"/>'
    assert facts(("furniture", f"DOI: {OTHER}"), ("furniture", f"DOI: {OWN}"), xmp=xmp).doi == OWN
    assert facts(("footnote", "doi:10.1234/ice.20 20.17"), xmp=xmp).doi == OWN
    assert facts(("furniture", "Ice 2020, 4, 7"), xmp=xmp).issue == "2"
    stale = facts(("furniture", "Ice 2020, 5, 7"), xmp=xmp)
    assert (stale.doi, stale.issue) == (None, None)


def test_a_plain_licence_notice_counts_on_any_page():
    notice = "Open Access This article is licensed under a Creative Commons Attribution-NonCommercial 4.0 License"
    assert facts(("paragraph", notice, 4)).licence == "https://creativecommons.org/licenses/by-nc/4.0/"
    assert facts(("caption", notice, 4)).licence is None


@pytest.mark.parametrize(
    ("language", "prose"),
    [
        ("en", "The ice of the glacier is moving to the sea, and we show that this is due to the water in it."),
        ("de", "Das Eis wird von der Sonne erwärmt und ist mit dem Wasser auf dem Fels nicht in der Ruhe."),
        ("fr", "La glace est un solide qui coule sur le rocher, et les mesures sont dans la moyenne des années."),
        ("es", "El hielo es un sólido que se mueve por la roca, y los datos del año son más altos para el sur."),
        ("pt", "O gelo é um sólido que não para na rocha, e os dados do ano são os mais altos da série em uso."),
        ("ru", "Лёд на склоне движется к морю, и это не зависит от того, что было в начале или при таянии."),
        ("zh", "冰川在潮湿的岩石上滑动，速度随水压变化。"),
        ("ja", "氷河は濡れた岩の上を滑り、その速さは水圧によって変わる。"),
        (None, "Glacies super saxum umidum labitur celeritate varia."),
    ],
)
def test_languages(language, prose):
    assert language_of([block("paragraph", prose)]) == language


_PARTS = ["10.1234/", "Vol.", "pp.", "2020", "17", "e123", "(", ")", ",", ":", "–", ". ", " ", "|", "Ice", "ß", TITLE]


@given(st.sampled_from(["furniture", "footnote"]), st.lists(st.sampled_from(_PARTS)).map("".join))
def test_every_value_is_printed(role, words):
    found = facts((role, words))
    for value in (found.doi, found.year, found.venue, found.volume, found.issue):
        assert str(value or "").replace(" ", "") in words.replace(" ", "")


def test_from_a_pdf():
    prose = ["The ice of the glacier is moving to the sea, and we show that"] * 12
    head = text(72, 40, "Journal of Ice 17 (2018) 24-46", 8) + text(72, 760, f"https://doi.org/{OWN}", 8)
    found = paperparts.parse(build(head + text(72, 120, TITLE, 18, "B") + rows(72, 200, *prose))).metadata
    assert (found.doi, located(found), found.language) == (OWN, "Journal of Ice ; 2018 ; 17 ;  ; 24-46", "en")
