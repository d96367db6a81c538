"""Files that an earlier version wrote. They are never made again: a new format version adds its own."""

import json
import shutil
from pathlib import Path

import jsonschema
import msgspec
import numpy as np
import pytest
from networks import diagram

import paperparts
from paperparts.core.files import read_json
from paperparts.core.onnx import session_of
from paperparts.formats.document_json import to_json
from paperparts.parsing.layout.lines.features import graphs_of
from paperparts.parsing.layout.mdt.network import read_detector
from paperparts.parsing.layout.mdt.pages import stacked
from paperparts.parsing.layout.models import load_model
from paperparts.reading.images import read_picture
from paperparts.reading.inputs import read_pages
from paperparts.reading.pdf import Pdf

STORED = Path(__file__).parent / "stored"


def holds(new, old):
    if isinstance(old, dict):
        return all(key in new and holds(new[key], value) for key, value in old.items())
    if isinstance(old, list):
        return len(new) == len(old) and all(map(holds, new, old))
    return new == old


@pytest.mark.parametrize("name", ["document.json", "document-2.json"])
def test_a_document_opens_whole(name):
    document = paperparts.load(STORED / name)
    assert holds(json.loads(to_json(document)), json.loads((STORED / name).read_bytes()) | {"format_version": 2})
    assert [page.number for page in document.pages] == list(range(document.page_count))
    jsonschema.validate(json.loads(to_json(document)), msgspec.json.schema(paperparts.Document))
    assert document.title in paperparts.to_markdown(document)


@pytest.mark.parametrize("name", ["paper2fig", "parquet", "webdataset"])
def test_a_dataset_opens_whole(name):
    (figure,) = (each for each in paperparts.load(STORED / "document.json").figures if each.kind == "figure")
    (sample,) = paperparts.read_dataset(STORED / name)
    assert (sample.row.id, sample.split) == ("paper-Figure1-1", "train") and sample.row.caption in figure.caption.text
    assert [word.text for word in sample.row.words] == [word.text for word in figure.words]
    assert read_picture(sample.image).width == pytest.approx(figure.box.width * 30 / 72, abs=4)


@pytest.fixture
def runs(example, tmp_path, monkeypatch):
    """Three runs that stopped after two of their three steps, with the weights that they would have ended with."""
    shutil.copytree(STORED, tmp_path, dirs_exist_ok=True)
    shutil.copy(example, tmp_path)
    monkeypatch.chdir(tmp_path)


def outputs_of(kind, weights):
    picture = diagram().resize((96, 64))
    if kind == "tokenizer":
        tokenizer = paperparts.load_tokenizer(weights)
        ids = np.arange(tokenizer.length(*picture.size)) % tokenizer.vocabulary
        image = tokenizer.decode(paperparts.Tokens(ids, *picture.size, tokenizer.name, tokenizer.digest))
        return np.mean(image, axis=(0, 2))[:8] / 255
    if kind == "mdt":
        return read_detector(weights).pyramid(stacked([picture]))[0][0, :, 3, 3].detach().numpy()
    with Pdf(Path("paper.pdf")) as pdf:
        tokens = next(graphs_of(read_pages(pdf), pdf.page_count))
    inputs = {"features": tokens.features, "neighbours": tokens.neighbours}
    assert load_model(weights).labels
    return session_of(weights.read_bytes()).run(None, inputs)[0].mean(axis=0)


@pytest.mark.parametrize(
    ("kind", "settings", "name"),
    [
        ("lines", "LineSettings", "lines.onnx"),
        ("mdt", "MdtSettings", "mdt.safetensors"),
        ("tokenizer", "TokenizerSettings", "tokenizer.safetensors"),
    ],
)
def test_weights_give_what_they_gave_and_their_run_goes_on(runs, kind, settings, name):
    folder, steps = Path("runs", kind), []
    wanted = json.loads((folder / "outputs.json").read_bytes())
    assert outputs_of(kind, folder / name) == pytest.approx(wanted, abs=0.002)
    getattr(paperparts, f"train_{kind}")(
        folder,
        read_json(folder / "settings.json", getattr(paperparts, settings)),
        workers=1,
        stage=lambda stage: lambda done, total: steps.extend([done] * (stage == "Training")),
    )
    assert steps == [3] and outputs_of(kind, folder / name) == pytest.approx(wanted, abs=0.05)


def test_mdt_weights_of_version_2_give_what_they_gave(runs):
    wanted = json.loads(Path("runs/mdt/outputs.json").read_bytes())
    assert outputs_of("mdt", Path("runs/mdt/mdt-2.safetensors")) == pytest.approx(wanted, abs=0.002)


def test_the_published_schema_is_that_of_the_output(example_document):
    schema = json.loads((STORED.parent.parent / "docs/document.schema.json").read_bytes())
    assert schema == json.loads(json.dumps(msgspec.json.schema(paperparts.Document))), "run `make schema`"
    jsonschema.validate(json.loads(to_json(example_document)), schema)
