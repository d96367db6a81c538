"""Files that an earlier version wrote. They are never made again: a new format version adds its own."""

import json
from pathlib import Path

import jsonschema
import msgspec
import pytest

import paperparts
from paperparts.formats.document_json import to_json
from paperparts.reading.images import read_picture

STORED = Path(__file__).parent / "stored"


def holds(new, old):
    if isinstance(old, dict):
        return all(key in new and holds(new[key], value) for key, value in old.items())
    if isinstance(old, list):
        return len(new) == len(old) and all(map(holds, new, old))
    return new == old


def test_a_document_opens_whole():
    document = paperparts.load(STORED / "document.json")
    assert holds(json.loads(to_json(document)), json.loads((STORED / "document.json").read_bytes()))
    assert document.title in paperparts.to_markdown(document)


@pytest.mark.parametrize("name", ["paper2fig", "parquet", "webdataset"])
def test_a_dataset_opens_whole(name):
    (figure,) = (each for each in paperparts.load(STORED / "document.json").figures if each.kind == "figure")
    (sample,) = paperparts.read_dataset(STORED / name)
    assert (sample.row.id, sample.split) == ("paper-Figure1-1", "train") and sample.row.caption in figure.caption.text
    assert [word.text for word in sample.row.words] == [word.text for word in figure.words]
    assert read_picture(sample.image).width == pytest.approx(figure.box.width * 30 / 72, abs=4)


def test_the_published_schema_is_that_of_the_output(example_document):
    schema = json.loads((STORED.parent.parent / "docs/document.schema.json").read_bytes())
    assert schema == json.loads(json.dumps(msgspec.json.schema(paperparts.Document))), "run `make schema`"
    jsonschema.validate(json.loads(to_json(example_document)), schema)
