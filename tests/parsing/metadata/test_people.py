"""The roles are given here, so that these tests are of what is read from them."""

import pytest
from papers import document_of
from pdfs import rows, text


def marked(x, y, *parts, size=10):
    """Every second part is raised."""
    content = ""
    for at, part in enumerate(parts):
        own = size * (0.6 if at % 2 else 1)
        content += text(x, y - 4 * (at % 2), part, own, "C") if part else ""
        x += 0.6 * own * len(part)
    return content


def record_of(*parts, **options):
    return document_of([("Title", text(72, 60, "A Study of Things", 18)), *parts], **options)


def test_marks_tie_names_to_addresses_and_to_an_email():
    document = record_of(
        ("authors", marked(72, 100, "Ana Abara", "1-2", ", Luca van der Meer", "2,*", " and Wei Chen", "3")),
        ("affiliation", marked(72, 130, "", "1", "Northfield University, Lisbon; ", "2", "Bay Institute, Oslo")),
        ("affiliation", marked(72, 145, "", "3", "Hill College, Lima")),
        ("affiliation", text(72, 700, "* Correspondence: x12@bay.example")),
        ("affiliation", text(72, 730, "Edited by Kim Ito, Lake University, Kyoto, Japan")),
    )
    assert document.authors == ["Ana Abara", "Luca van der Meer", "Wei Chen"]
    assert document.metadata.affiliations == [
        "Northfield University, Lisbon",
        "Bay Institute, Oslo",
        "Hill College, Lima",
    ]
    assert [(each.given, each.family, each.affiliations, each.email) for each in document.metadata.people] == [
        ("Ana", "Abara", [0, 1], None),
        ("Luca", "van der Meer", [1], "x12@bay.example"),
        ("Wei", "Chen", [2], None),
    ]


@pytest.mark.parametrize(
    "lines",
    [
        ["Ana Abara, MD, PhD, Wei Chen, M.Sc."],
        ["Dr. Ana Abara · Prof. Wei Chen"],
        ["Ana Abara . Wei Chen"],
        ["Ana Abara, Member, IEEE, and Wei", "Chen, Senior Member, IEEE"],
        ["Ana Abara", "Wei Chen, for the Heart Study Group"],
        ["Ana Abara MD & Wei Chen PhD"],
    ],
)
def test_names_come_without_degrees_however_they_are_parted(lines):
    assert record_of(("authors", rows(72, 100, *lines))).authors == ["Ana Abara", "Wei Chen"]


@pytest.mark.parametrize(
    ("name", "parts"),
    [
        ("Ana da COSTA NETO", ("Ana", "da COSTA NETO")),
        ("Ivanov I. P.", ("I. P.", "Ivanov")),
        ("Tom Hill, Jr.", ("Tom", "Hill")),
    ],
)
def test_the_family_name(name, parts):
    (person,) = record_of(("authors", text(72, 100, name))).metadata.people
    assert (person.given, person.family) == parts


def test_in_a_grid_each_name_has_the_address_under_it():
    document = record_of(
        ("authors", text(72, 100, "Ana Abara")),
        ("affiliation", rows(72, 114, "Bay Institute, Oslo", "a1@bay.example")),
        ("authors", text(320, 100, "Wei Chen")),
        ("affiliation", rows(320, 114, "Hill College, Lima", "b2@hill.example")),
    )
    assert document.metadata.affiliations == ["Bay Institute, Oslo", "Hill College, Lima"]
    assert [(each.affiliations, each.email) for each in document.metadata.people] == [
        ([0], "a1@bay.example"),
        ([1], "b2@hill.example"),
    ]


def test_emails_in_braces_and_names_before_an_address():
    document = record_of(
        ("authors", text(72, 100, "Ana Abara and Wei Chen")),
        ("affiliation", text(72, 130, "{wchen, abara}@bay.example")),
        ("affiliation", text(72, 680, "A. Abara is with the Bay Institute, Oslo, Norway.")),
        ("affiliation", text(72, 700, "W. Chen is with the Hill College, Lima, Peru.")),
    )
    assert document.metadata.affiliations == ["Bay Institute, Oslo, Norway", "Hill College, Lima, Peru"]
    assert [(each.affiliations, each.email) for each in document.metadata.people] == [
        ([0], "abara@bay.example"),
        ([1], "wchen@bay.example"),
    ]


def test_an_address_that_is_not_printed_is_not_guessed():
    document = record_of(
        ("authors", marked(72, 100, "Ana Abara", "1", ", Wei Chen", "2")),
        ("affiliation", marked(72, 700, "", "1", "Bay Institute, Oslo")),
    )
    assert [each.affiliations for each in document.metadata.people] == [[0], []]


def test_an_orcid_is_linked_or_printed():
    link = "<< /Subtype /Link /Rect [127 690 135 700] /A << /S /URI /URI (https://orcid.org/0000-0001-0000-000X) >> >>"
    document = record_of(
        ("authors", text(72, 100, "Ana Abara , Wei Chen, Kim Ito", font="C")),
        ("Text", text(72, 400, "Kim Ito https://orcid.org/0000-0002-1111-2222")),
        objects=[link],
        page_entries="/Annots [3 0 R]",
    )
    assert [each.orcid for each in document.metadata.people] == ["0000-0001-0000-000X", None, "0000-0002-1111-2222"]


@pytest.mark.parametrize(
    "lines",
    [
        ["Keywords: Sea ice, 1,8-cineole, Wind."],
        ["Index Terms—Sea ice; 1,8-cineole; and Wind"],
        ["Key words Sea ice · 1,8-cineole · Wind"],
        ["Keywords:", "Sea ice", "1,8-cineole", "Wind"],
        ["Keywords: Sea ice, 1,8-cineole, Wind", "JEL classification: C1, C2"],
    ],
)
def test_keywords_however_they_are_parted(lines):
    document = record_of(
        ("keywords", text(72, 90, "CCS Concepts: Theory, Graphs")), ("keywords", rows(72, 130, *lines))
    )
    assert document.metadata.keywords == ["Sea ice", "1,8-cineole", "Wind"]


@pytest.mark.parametrize(
    ("paragraphs", "abstract"),
    [
        (["Abstract—We study ice.", "Summary: It melts."], "We study ice.\n\nSummary: It melts."),
        (["Summary statistics mislead."], "Summary statistics mislead."),
        (["Abstract: We study ice.", "Resumo: Estudamos o gelo."], "We study ice."),
    ],
)
def test_the_abstract_is_without_its_label_and_its_translation(paragraphs, abstract):
    parts = (("abstract", text(72, 100 + 30 * at, each)) for at, each in enumerate(paragraphs))
    assert record_of(("authors", text(72, 80, "Ana Abara")), *parts).abstract == abstract


def test_a_closing_paragraph_for_each_author_has_their_address():
    document = record_of(
        ("authors", text(72, 100, "Ana Abara and Wei Chen")),
        ("Text", text(72, 600, "Wei Chen – Hill College, Lima, Peru; Email: w@hill.example")),
        ("Text", text(72, 630, "Ana Abara – Bay Institute, Oslo, Norway")),
    )
    assert document.metadata.affiliations == ["Hill College, Lima, Peru", "Bay Institute, Oslo, Norway"]
    assert [each.affiliations for each in document.metadata.people] == [[1], [0]]


@pytest.mark.parametrize(("words", "title"), [("Thin Ice", "Thin Ice"), ("Beyond A", "Beyond A*")])
def test_a_title_loses_the_mark_of_its_note(words, title):
    assert document_of([("Title", marked(72, 60, words, "*", size=18))]).title == title
