import csv
import io

import pytest
from hypothesis import given
from hypothesis import strategies as st

import paperparts
from paperparts import Block, Cell, InputError
from paperparts.core.geometry import Box
from paperparts.formats.spreadsheets import to_csv


def cell(row, column, text, **more):
    return Cell(row=row, column=column, text=text, page=0, box=Box(0, 0, 1, 1), **more)


def read_back(text):
    ((value,),) = csv.reader(io.StringIO(to_csv([cell(0, 0, text)]), newline=""))
    return value


TABLE = Block(
    id="table-1",
    role="table",
    text="",
    regions=[],
    cells=[
        cell(0, 0, "Model", row_span=2, is_header=True),
        cell(0, 1, "Score", column_span=2, is_header=True),
        cell(1, 1, "dev", is_header=True),
        cell(1, 2, "test", is_header=True),
        cell(2, 0, "<b>"),
        cell(2, 2, "007"),
    ],
)


def test_a_data_frame_has_a_level_for_each_row_of_the_header():
    frame = TABLE.to_pandas()
    assert list(frame.columns) == [("Model", "Model"), ("Score", "dev"), ("Score", "test")]
    assert frame.values.tolist() == [["<b>", "", "007"]]


def test_a_table_gives_html_and_markdown(example_document):
    assert '<th colspan="2">Score</th>' in TABLE.to_html() and "&lt;b&gt;" in TABLE.to_html()
    assert example_document.tables[0].to_markdown().partition("\n")[0] in paperparts.to_markdown(example_document)
    with pytest.raises(InputError, match="only a table"):
        example_document.blocks[0].to_pandas()


@pytest.mark.parametrize("text", ["=1+1", "+A1", "-2+3", "@SUM(A1)", " =1", "\t=1", "-cmd|' /C calc'!A0"])
def test_a_formula_stays_text(text):
    assert read_back(text) == f"'{text}"


@pytest.mark.parametrize("text", ["-0.5", "+3%", "-1e-3", "-", "−2 ± 1"])
def test_a_number_stays_a_number(text):
    assert read_back(text) == text


@given(st.text(st.characters(exclude_categories=["Cs"], exclude_characters="\0")))
def test_any_text_is_read_back(text):
    assert read_back(text) in (text, f"'{text}")


def test_a_chunk_names_its_paper_and_its_kind(example_document):
    chunks = paperparts.chunks(example_document, references=True)
    assert {(chunk.title, chunk.source.name) for chunk in chunks} == {(example_document.title, "paper.pdf")}
    kinds = {block: chunk.kind for chunk in chunks for block in chunk.blocks}
    found = {(block.role, kinds[block.id]) for block in example_document.blocks if block.id in kinds}
    assert {("abstract", "abstract"), ("paragraph", "text"), ("table", "table"), ("reference", "references")} <= found
