import json
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
import torch
from commands import run
from msgspec.structs import replace as with_fields
from pdfs import read, rows
from PIL import Image
from safetensors.torch import load_file
from transformers import BeitConfig, BeitModel, BertConfig, BertModel, BertTokenizer

import paperparts
from paperparts.core.document import Region
from paperparts.core.errors import SetupError
from paperparts.core.geometry import Box
from paperparts.parsing.layout.mdt.architecture import Detector
from paperparts.parsing.layout.mdt.cascade import Cascade, matched, pool
from paperparts.parsing.layout.mdt.detections import detections_of
from paperparts.parsing.layout.mdt.network import Mdt, read_detector, start_from, write_detector
from paperparts.parsing.layout.mdt.pages import IGNORED, Boxes, PageInput, position_of
from paperparts.parsing.layout.mdt.text import BoxTexts, texts_in
from paperparts.parsing.training.mdt.batches import PageSampler
from paperparts.parsing.training.mdt.settings import PRESETS
from paperparts.parsing.training.mdt.sheets import read_sheets, store_words
from paperparts.runs.jobs import no_progress
from paperparts.tokenizer.weight_files import SHIPPED
from paperparts.training import loop


def save_bert(folder, width):
    letters = "abcdefghijklmnopqrstuvwxyz"
    vocabulary = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *letters, *(f"##{each}" for each in letters)]
    BertTokenizer({word: number for number, word in enumerate(vocabulary)}).save_pretrained(folder)
    shape = BertConfig(
        vocab_size=len(vocabulary), hidden_size=width, num_hidden_layers=1, num_attention_heads=2, intermediate_size=16
    )
    BertModel(shape).save_pretrained(folder)
    return str(folder)


@pytest.fixture(scope="module")
def tiny(synthetic, tmp_path_factory):
    """The paper's preset, with a tiny random BEiT and BERT in folders."""
    folder = tmp_path_factory.mktemp("pretrained")
    torch.manual_seed(0)
    shape = {"hidden_size": 16, "num_hidden_layers": 6, "num_attention_heads": 2, "intermediate_size": 16}
    BeitModel(BeitConfig(**shape, use_mask_token=True, use_absolute_position_embeddings=True)).save_pretrained(
        folder / "beit"
    )
    names = {"backbone": str(folder / "beit"), "text_encoder": save_bert(folder / "bert", 8)}
    network = with_fields(
        PRESETS["small"].network, **names, short_side=160, pyramid_width=16, head_width=32, samples=32
    )
    return replace(
        PRESETS["paper"],
        data=(str(synthetic / "test.json"),),
        network=network,
        steps=4,
        batch=2,
        short_sides=(128, 160),
    )


@pytest.mark.parametrize(
    ("variant", "widths"),
    [("dit", [1024] * 3), ("mdt-t", [1024, 1024, 1792]), ("mdt-p", [1025] * 3), ("mdt", [1025, 1025, 1793])],
)
def test_the_papers_four_variants(tmp_path, variant, widths):
    shape = with_fields(
        PRESETS["paper"].as_variant(variant).network, text_encoder=save_bert(tmp_path, 768), pyramid_width=1
    )
    assert [stage.classes.in_features for stage in Cascade(shape, 10).stages] == widths


def test_beit_starts_from_its_weights_and_every_free_one_learns(tiny):
    network = Mdt(tiny.network, ["Text"]).train()
    body, saved = network.pyramid.body.network, BeitModel.from_pretrained(tiny.network.backbone)
    assert body.config.out_indices == [2, 3, 4, 6]
    assert all(torch.equal(tensor, saved.state_dict()[key]) for key, tensor in body.beit.state_dict().items())
    page = PageInput((96, 60), 0.5, ["word"], torch.tensor([[12.0, 12, 30, 18]]))
    truths = [
        Boxes(torch.tensor([[10.0, 10, 50, 20]]), torch.tensor([1])),
        Boxes(torch.zeros(0, 4), torch.zeros(0).long()),
    ]
    losses = network(torch.rand(2, 3, 96, 64), [page, page], truths)
    sum(losses.values()).backward()
    assert len(losses) == 8 and all(loss.isfinite() for loss in losses.values())
    assert not [name for name, each in network.named_parameters() if each.requires_grad and each.grad is None]


def test_a_timm_backbone_has_five_levels():
    network = Mdt(with_fields(PRESETS["small"].network, text=False), ["Text"], backbone={})
    assert [each.shape[2] for each in network.pyramid(torch.rand(2, 3, 128, 64))] == [32, 16, 8, 4, 2]


def test_a_box_gets_its_own_words_in_order_and_they_are_encoded_once(tiny):
    content = read(rows(72, 100, *["left aa bb cc"] * 2) + rows(320, 100, "right one two", "three fo five"))
    words, boxes = content.words()
    page, chosen = (
        PageInput((792, 612), 0, words, torch.tensor(boxes).float()),
        torch.tensor([[315.0, 80, 500, 130], [0, 0, 9, 9]]),
    )
    assert texts_in(chosen, page, 5) == ["right one two three fo", ""]
    texts = BoxTexts(tiny.network.text_encoder, 8)
    first = texts(chosen, page)
    texts._encoder = None
    assert torch.equal(texts(chosen, page), first) and first[0].any() and not first[1].any()


def test_each_stage_asks_for_more_and_ignored_areas_count_for_nothing():
    truth = Boxes(torch.tensor([[0.0, 0, 100, 10], [0, 50, 100, 90]]), torch.tensor([3, IGNORED]))
    boxes = torch.tensor([[0.0, 0, 65, 10], [0, 60, 50, 70], [0, 20, 50, 30]])
    assert [matched(boxes, truth, iou).classes.tolist() for iou in (0.6, 0.7)] == [[3, IGNORED, 0], [0, IGNORED, 0]]


def test_pooling_is_aligned_to_the_pixel_on_every_level():
    maps = [
        ((torch.arange(1024 // stride) + 0.5) * stride).expand(1, 1, 1024 // stride, -1) for stride in (4, 8, 16, 32)
    ]
    boxes = torch.tensor([[100.0, 100, 100 + side, 100 + side] for side in (14, 140, 280, 700)])
    torch.testing.assert_close(pool(maps, [boxes])[:, 0, 0, 0], 100 + (boxes[:, 2] - 100) / 14)


def test_overlapping_boxes_share_no_line():
    page = read(rows(72, 100, "first line", "other line") + rows(72, 200, "third line"))
    regions = [
        Region("Text", Box(70, 88, 140, 118), 0.9),
        Region("List", Box(70, 88, 140, 116), 0.6),
        Region("Title", Box(75, 190, 190, 204), 0.8),
    ]
    detections = detections_of(page, regions)
    assert [(detection.label, len(detection.lines)) for detection in detections] == [
        ("Text", 2),
        ("Title", 1),
    ] and detections[1].box == page.lines[2].box


def test_another_variant_starts_where_the_plain_one_ended(tiny, tmp_path):
    plain, full = (Mdt(tiny.as_variant(name).network, ["Text", "Title"]).eval() for name in ("dit", "mdt"))
    write_detector(tmp_path / "plain.safetensors", plain)
    start_from(tmp_path / "plain.safetensors", full)
    pixels, page = torch.rand(1, 3, 96, 64), PageInput((96, 60), 0.5, ["word"], torch.tensor([[12.0, 12, 30, 18]]))
    torch.testing.assert_close(full.detect(pixels, [page]), plain.detect(pixels, [page]))
    start_from(tmp_path / "plain.safetensors", other := Mdt(tiny.network, ["Stamp"]))
    torch.testing.assert_close(other.pyramid.state_dict(), plain.pyramid.state_dict())


def test_the_places_of_publaynets_and_doclaynets_pages(tmp_path):
    images = [{"file_name": f"PMC{paper}_{page:05}.jpg"} for paper, page in ((1, 0), (1, 2), (1, 4), (2, 0))]
    images += [{"file_name": f"{page}.png", "doc_name": "a.pdf", "page_no": page} for page in (1, 3)]
    (tmp_path / "train").mkdir()
    for number, image in enumerate(images):
        image |= {"id": number, "width": 100, "height": 200}
        Image.new("RGB", (100, 200)).save(tmp_path / "train" / image["file_name"])
    box = {"id": 1, "image_id": 0, "category_id": 5, "bbox": [10, 20, 40, 80], "area": 1, "iscrowd": 0}
    categories = [{"id": 5, "name": "figure"}, {"id": 6, "name": "Page-footer"}]
    (tmp_path / "train.json").write_text(json.dumps({"images": images, "annotations": [box], "categories": categories}))
    classes, sheets = read_sheets(tmp_path / "train.json", None)
    assert [position_of(sheet.page, sheet.page_count) for sheet in sheets] == [0, 0.5, 1, 0, 0, 1]
    assert (classes, sheets[0].boxes) == (["Figure", "Page-footer"], [Box(0.1, 0.1, 0.5, 0.5)])


def test_boxes_and_words_follow_a_page_through_its_crop(tiny, synthetic, tmp_path):
    classes, sheets = read_sheets(synthetic / "test.json", None)
    store_words(sheets, tmp_path, 1, no_progress)
    batch = PageSampler(sheets, classes, replace(tiny, batch=8, crop_share=1, short_sides=(600, 700)), tmp_path)(
        0, slice(None)
    )
    inked, worded = [], []
    for pixels, page, truth in zip(*batch, strict=True):
        for x0, y0, x1, y1 in page.word_boxes.round().int().tolist():
            if 0 <= x0 < x1 - 8 and x1 <= page.size[1] and 0 <= y0 < y1 <= page.size[0]:
                inked.append(bool(pixels[:, y0:y1, x0:x1].min() < 0.8))
        worded += map(bool, texts_in(truth.boxes[truth.classes == classes.index("Text") + 1], page, 3))
    assert len(inked) > 500 and np.mean(inked) > 0.99 and np.mean(worded) > 0.9


def test_a_resumed_run_equals_an_unbroken_one_and_parse_takes_it(tiny, example, tmp_path, monkeypatch):
    def stop_at_2(name):
        def progress(done, total):
            if (name, done) == ("Training", 2):
                raise KeyboardInterrupt

        return progress

    monkeypatch.setattr(loop, "_SAVE_SECONDS", 0)
    whole = paperparts.train_mdt(tmp_path / "whole", tiny)
    with pytest.raises(KeyboardInterrupt):
        paperparts.train_mdt(tmp_path / "resumed", tiny, stage=stop_at_2)
    torch.testing.assert_close(
        *(read_detector(each).state_dict() for each in (paperparts.train_mdt(tmp_path / "resumed", tiny), whole))
    )
    assert run("parse", example, "--model", whole, "--out", tmp_path / "parsed").returncode == 0
    assert paperparts.load(tmp_path / "parsed/paper").labels == list(paperparts.Label)


def test_weights_of_the_wrong_kind_are_named(example, tmp_path):
    with pytest.raises(SetupError, match="is not a detector"):
        paperparts.parse(example, model=SHIPPED["default"])
    (tmp_path / "config.json").write_text("{")
    with pytest.raises(SetupError, match="cannot load the backbone"):
        Mdt(Detector(backbone=str(tmp_path)), ["Text"])


def test_weight_files_name_the_backbone_as_its_published_checkpoint_does(tiny):
    published = set(load_file(Path(tiny.network.backbone, "model.safetensors")))
    stored = read_detector(Path(__file__).parents[2] / "stored/runs/mdt/mdt.safetensors").state_dict()
    first_layer = {name[name.index("encoder.layer.0.") :] for name in stored if "encoder.layer.0." in name}
    assert "encoder.layer.0.attention.attention.query.weight" in first_layer and first_layer <= published
