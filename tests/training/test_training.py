import json
from dataclasses import replace

import pytest

import paperparts
from paperparts.core.errors import InputError
from paperparts.parsing.training.lines.settings import PRESETS, LineSettings
from paperparts.parsing.training.lines.train import read_examples
from paperparts.runs.jobs import no_progress
from paperparts.training import loop
from paperparts.training.settings import load_settings


@pytest.fixture
def tiny(synthetic):
    return LineSettings(
        data=(str(synthetic / "test.json"),), steps=300, pages_per_step=4, width=32, layers=2, learning_rate=6e-3
    )


def test_a_resumed_run_equals_an_unbroken_one_and_has_learned(tiny, synthetic, tmp_path, monkeypatch):
    def stop_at_130(name):
        def progress(done, total):
            if name == "Training" and done == 130:
                raise KeyboardInterrupt

        return progress

    monkeypatch.setattr(loop, "_SAVE_SECONDS", 0)
    whole = paperparts.train_lines(tmp_path / "whole", tiny)
    with pytest.raises(KeyboardInterrupt):
        paperparts.train_lines(tmp_path / "resumed", tiny, stage=stop_at_130)
    with pytest.raises(InputError, match="other settings"):
        paperparts.train_lines(tmp_path / "resumed", replace(tiny, width=16))
    assert paperparts.train_lines(tmp_path / "resumed", tiny).read_bytes() == whole.read_bytes()
    assert b"network.py" not in whole.read_bytes()
    assert paperparts.evaluate_layout(synthetic / "test.json", model=whole).classes["Text"].ap > 0.7

    tuned = paperparts.train_lines(
        tmp_path / "tuned", replace(tiny, start_from=str(whole.parent), steps=2, learning_rate=1e-5)
    )
    assert paperparts.evaluate_layout(synthetic / "test.json", model=tuned).classes["Text"].ap > 0.7
    with pytest.raises(InputError, match="width"):
        paperparts.train_lines(tmp_path / "wider", replace(tiny, start_from=str(whole.parent), width=48))


def test_settings_files_are_checked(tmp_path):
    path = tmp_path / "run.toml"
    path.write_text('steps = 5\r\ndata = ["a/train.json"]\r\n', encoding="utf-8-sig")
    assert load_settings(str(path), PRESETS) == LineSettings(steps=5, data=(str(tmp_path / "a/train.json"),))
    path.write_text("step = 5")
    with pytest.raises(InputError, match="unknown settings: step"):
        load_settings(str(path), PRESETS)


def test_a_paper_in_two_data_files_gives_the_pages_of_both(synthetic, tmp_path):
    coco = json.loads((synthetic / "test.json").read_text())
    pages = [image | {"pdf": str(synthetic / image["pdf"])} for image in coco["images"][:2]]
    assert pages[0]["pdf"] == pages[1]["pdf"]
    files = [tmp_path / "first.json", tmp_path / "second.json"]
    for file, page in zip(files, pages, strict=True):
        boxes = [box for box in coco["annotations"] if box["image_id"] == page["id"]]
        file.write_text(json.dumps(coco | {"images": [page], "annotations": boxes}))
    _, examples = read_examples(files, paperparts.LineSettings(), 1, no_progress)
    assert [example.is_front_page for example in examples] == [True, False]
