import json

import pytest
from pdfs import small_paper

import paperparts
from paperparts.core.errors import InputError
from paperparts.core.licences import licence_name
from paperparts.core.sidecar import read_sidecar


def with_sidecar(folder, **values):
    (folder / "a.arxiv.json").write_text(json.dumps(values, indent=1).replace("\n", "\r\n"), encoding="utf-8-sig")
    return small_paper(folder / "a.pdf")


@pytest.mark.parametrize("key", ["licence", "license", "License"])
@pytest.mark.parametrize("value", ["cc-by", "CC BY 4.0", "CC-BY-4.0", "https://creativecommons.org/licenses/by/4.0/"])
def test_a_licence_as_people_write_it(tmp_path, key, value):
    metadata, doubts = read_sidecar(with_sidecar(tmp_path, **{key: value}))
    assert (licence_name(metadata.licence), doubts) == ("cc-by", [])


@pytest.mark.parametrize("gap", [" ", "-", "\xa0", "\u2010", "\u2011", "\u2013", " - "])
def test_no_kind_of_hyphen_or_space_loses_a_term(gap):
    assert licence_name(f"CC BY{gap}NC{gap}ND") == "cc-by-nc-nd"
    assert licence_name(f"Creative Commons Attribution{gap}Non{gap}Commercial") == "cc-by-nc"


def test_lists_and_years(tmp_path):
    metadata, doubts = read_sidecar(with_sidecar(tmp_path, authors=["A. One", "B. Two"], year=2020, categories="a b"))
    assert (metadata.authors, metadata.date, metadata.categories, doubts) == ("A. One, B. Two", "2020", ["a", "b"], [])


@pytest.mark.parametrize(("key", "value"), [("date", "3/4/21"), ("lisence", "cc-by"), ("licence", "free for all")])
def test_what_is_not_understood_is_named(tmp_path, key, value):
    (warning,) = paperparts.parse(with_sidecar(tmp_path, **{key: value})).warnings
    assert warning.code == "sidecar" and "a.arxiv.json" in warning.message and key in warning.message


def test_a_value_of_the_wrong_kind_is_an_error(tmp_path):
    with pytest.raises(InputError, match=r"a\.arxiv\.json.*title"):
        paperparts.parse(with_sidecar(tmp_path, title=[1]))
