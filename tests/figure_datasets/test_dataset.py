import io
import json
import shutil
from dataclasses import replace

import numpy as np
import pikepdf
import pytest
from commands import files_in, run
from hypothesis import given
from hypothesis import strategies as st
from msgspec import structs
from PIL import Image

import paperparts
from paperparts import DatasetSettings, build_dataset, read_dataset
from paperparts.core.document import PageBox
from paperparts.core.errors import InputError
from paperparts.core.geometry import Box
from paperparts.core.record import Metadata
from paperparts.figure_datasets.axes import axis_ticks
from paperparts.figure_datasets.duplicates import Fingerprint, Originals
from paperparts.figure_datasets.filters import Filters, load_filters
from paperparts.figure_datasets.storage import shards
from paperparts.figure_datasets.storage.rows import FigureWord, phrases
from paperparts.reading.images import read_picture

CC_BY = "http://creativecommons.org/licenses/by/4.0/"
ALL = DatasetSettings(keep="all", ocr=False, test_share=0.4)


@pytest.fixture(scope="module")
def parsed(synthetic, tmp_path_factory):
    """Nine papers; the tenth is an older version of the first, and the last file is a copy of the third."""
    papers = tmp_path_factory.mktemp("papers")
    names = [f"2{number}01.00001v2" for number in range(8)] + ["hep-th_9901001v1", "2001.00001v1"]
    for number, name in enumerate(names):
        shutil.copy(synthetic / f"pdfs/{number:06}.pdf", papers / f"{name}.pdf")
        metadata = {"arxiv_id": name.replace("_", "/"), "licence": CC_BY if number < 4 else None}
        (papers / f"{name}.arxiv.json").write_text(json.dumps(metadata))
    shutil.copy(papers / f"{names[2]}.pdf", papers / "论文 <b>.pdf")
    paperparts.parse_many(papers, papers / "parsed")
    return papers / "parsed"


@pytest.fixture(scope="module")
def everything(parsed, tmp_path_factory):
    out = tmp_path_factory.mktemp("dataset")
    build_dataset(parsed, out, ALL)
    return out


def drops(out):
    return [json.loads(line) for line in (out / "dropped.jsonl").read_text().splitlines()]


def figures_in(folder):
    return [figure for figure in paperparts.load(folder).figures if figure.kind == "figure"]


def test_every_figure_is_kept_or_has_its_reason(parsed, everything):
    samples, dropped = list(read_dataset(everything)), drops(everything)
    assert len(samples) + len(dropped) == sum(len(figures_in(path.parent)) for path in parsed.glob("*/document.json"))
    assert {(drop["reason"], drop["detail"].partition("-")[0]) for drop in dropped} == {
        ("older_version", "2001.00001v2"),
        ("duplicate", "2201.00001v2"),
    }
    assert len(dropped) == len(figures_in(parsed / "2001.00001v1") + figures_in(parsed / "2201.00001v2"))
    papers = {split: {each.row.paper for each in samples if each.split == split} for split in ("train", "test")}
    assert all(papers.values()) and papers["train"].isdisjoint(papers["test"])


def test_a_row(parsed, everything):
    figure = figures_in(parsed / "hep-th_9901001v1")[0]
    sample = next(each for each in read_dataset(everything) if each.row.paper == "hep-th/9901001")
    row, picture = sample.row, read_picture(sample.image)
    assert (row.id, row.year, row.url) == ("hep-th_9901001v1-Figure1-1", 1999, "https://arxiv.org/abs/hep-th/9901001v1")
    assert (row.caption, row.references) == (figure.caption.text, [mention.text for mention in figure.mentions])
    document = paperparts.load(parsed / "hep-th_9901001v1")
    assert (row.authors, row.doi, row.language) == (document.authors, document.metadata.doi, "en")
    assert row.aspect == pytest.approx(picture.width / picture.height, abs=1e-4)


@pytest.mark.parametrize("turns", [0, 1])
def test_word_boxes_lie_on_their_words(parsed, tmp_path, turns):
    folder = max(parsed.glob("2*"), key=lambda folder: sum(len(figure.words) for figure in figures_in(folder)))
    with pikepdf.open(paperparts.load(folder).source.path) as pdf:
        for page in pdf.pages:
            page.rotate(90 * turns, relative=True)
        pdf.save(tmp_path / "paper.pdf")
    paperparts.parse_many(tmp_path / "paper.pdf", tmp_path / "parsed", to=["json"])
    build_dataset(tmp_path / "parsed", tmp_path / "out", replace(ALL, dpi=200))
    inks = [
        np.asarray(read_picture(sample.image).convert("L").crop(word.box)).min()
        for sample in read_dataset(tmp_path / "out")
        for word in sample.row.words
    ]
    assert len(inks) > 10 and max(inks) < 160


def test_ocr_reads_raster_figures_once(parsed, tmp_path):
    folder = max(parsed.glob("2*"), key=lambda folder: sum(figure.needs_ocr for figure in figures_in(folder)))
    build_dataset(folder, tmp_path, replace(ALL, ocr=True))
    samples = [each for each in read_dataset(tmp_path) if any(word.source == "ocr" for word in each.row.words)]
    assert samples and all(word.text in each.row.keywords for each in samples for word in each.row.words)
    for cached in tmp_path.glob(".dataset/ocr/*/*.json"):
        cached.write_text('[{"text": "from the cache", "box": [0, 0, 9, 9], "source": "ocr"}]')
    build_dataset(folder, tmp_path, replace(ALL, ocr=True, format="webdataset"))
    assert any("from the cache" in each.row.keywords for each in read_dataset(tmp_path))


@pytest.mark.parametrize("format_name", ["parquet", "webdataset"])
def test_sharded_formats_hold_the_same_and_load_in_datasets(parsed, everything, tmp_path, monkeypatch, format_name):
    monkeypatch.setenv("HF_DATASETS_OFFLINE", "1")
    monkeypatch.setenv("HF_HOME", str(tmp_path / "cache"))
    import datasets

    monkeypatch.setattr(shards, "_SHARD_BYTES", 300_000)
    build_dataset(parsed, tmp_path / "out", replace(ALL, format=format_name))
    assert len(list(tmp_path.glob("out/data/train-*"))) > 1
    assert list(read_dataset(tmp_path / "out")) == list(read_dataset(everything))
    loaded = datasets.load_dataset(str(tmp_path / "out"), cache_dir=str(tmp_path / "cache"))
    for split in ("train", "test"):
        for record, sample in zip(loaded[split], read_dataset(everything, split), strict=True):
            image, fields = (record["image"], record) if format_name == "parquet" else (record["png"], record["json"])
            assert image.tobytes() == read_picture(sample.image).tobytes()
            assert (fields["caption"], fields["licence"]) == (sample.row.caption, sample.row.licence)


def test_webdataset_reads_its_shards(parsed, everything, tmp_path):
    import webdataset

    build_dataset(parsed, tmp_path, replace(ALL, format="webdataset"))
    loaded = webdataset.WebDataset(str(tmp_path / "data/train-00000.tar"), shardshuffle=False).decode("pil")
    assert [(each["json"]["id"], each["png"].size, each["txt"]) for each in loaded] == [
        (each.row.id, read_picture(each.image).size, each.row.caption) for each in read_dataset(everything, "train")
    ]


def test_both_published_shapes_of_paper2fig100k_are_read(tmp_path):
    box = "[[10, 20], [50.5, 19], [51, 30], [10, 31]]"
    entries = [
        {"ocr_result": [{"text": "Input layer", "bbox": box, "confidence": 0.91}], "aspect": 1.5},
        {"ocr_result": {"figure_id": "x", "ocr_result": [{"text": "Input layer", "bbox": box, "confidence": "0.91"}]}},
        {"ocr_result": {"figure_id": "x", "ocr_result": "error"}, "class_tag": ["cnn"], "aspect": 1.5},
    ]
    (tmp_path / "figures").mkdir()
    for number, entry in enumerate(entries):
        entry |= {"figure_id": f"1001.1968v1-Figure{number}-1", "captions": ["Figure 1: A.", "As in Figure 1."]}
        Image.new("RGB", (60, 40)).save(tmp_path / f"figures/{entry['figure_id']}.png")
    (tmp_path / "paper2fig_test.json").write_text(json.dumps(entries))
    rows = [sample.row for sample in read_dataset(tmp_path)]
    assert [row.words for row in rows] == [[FigureWord("Input layer", Box(10, 19, 51, 31), "ocr", 0.91)]] * 2 + [[]]
    assert (rows[0].paper, rows[0].year, rows[0].references) == ("1001.1968", 2010, ["As in Figure 1."])


def test_our_paper2fig_files_have_the_published_fields(everything):
    entry = next(each for each in json.loads((everything / "paper2fig_train.json").read_text()) if each["ocr_result"])
    assert {"figure_id", "captions", "captions_norm", "ocr_result", "aspect"} < entry.keys()
    assert np.shape(json.loads(entry["ocr_result"][0]["bbox"])) == (4, 2)
    assert all((everything / line).is_file() for line in (everything / "paper2fig1_img_train.txt").read_text().split())


def test_the_licence_filter_keeps_barred_figures_out_of_the_gallery_too(parsed, tmp_path):
    assert (
        run("dataset", parsed, "--out", tmp_path, "--keep", "all", "--no-ocr", "--licences", "cc0,CC-BY").returncode
        == 0
    )
    samples, gallery = list(read_dataset(tmp_path)), (tmp_path / "gallery.html").read_text()
    assert {each.row.licence for each in samples} == {CC_BY}
    assert gallery.count("<img") == len(samples) and "<td>2020</td>" in gallery
    assert f"| cc-by | {len(samples)} |" in (tmp_path / "README.md").read_text()


def test_a_rerun_replaces_only_its_own_files_and_workers_change_nothing(parsed, everything, tmp_path):
    build_dataset(parsed, tmp_path, replace(ALL, format="webdataset", seed=1))
    (tmp_path / "notes.txt").write_text("mine")
    build_dataset(parsed, tmp_path, ALL, workers=1)
    assert files_in(tmp_path) == files_in(everything) | {"notes.txt": b"mine"}
    with pytest.raises(InputError, match="is not empty"):
        build_dataset(parsed, parsed)


def test_a_broken_paper_is_reported_and_a_caption_stays_text(parsed, tmp_path):
    for name in ("broken", "sound"):
        shutil.copytree(parsed / "2101.00001v2", tmp_path / "parsed" / name)
    (tmp_path / "parsed/broken/document.json").write_text("{")
    path = tmp_path / "parsed/sound/document.json"
    document = json.loads(path.read_text())
    next(each for each in document["figures"] if each["kind"] == "figure")["caption"]["text"] = "<script>Results"
    path.write_text(json.dumps(document))
    result = run("dataset", tmp_path / "parsed", "--out", tmp_path / "out", "--no-ocr")
    assert result.returncode == 1 and "failed: 'broken'" in result.stderr
    assert (drops(tmp_path / "out")[0]["reason"], drops(tmp_path / "out")[0]["detail"]) == ("drop_word", "result")
    assert "&lt;script&gt;Results" in (tmp_path / "out/gallery.html").read_text()


@pytest.mark.parametrize(
    ("filters", "caption", "reason"),
    [
        ("paper", "Figure 1: A stable ARCHITECTURE.", None),
        ("paper", "Figure 1: Schematic. See Table 2.", "drop_word"),
        ("paper", "Figure 1: Overview, for n=3.", "drop_word"),
        ("paper", "Figure 1: A microarchitecture.", "no_keep_word"),
        ("default", "Fig. 1. Overview of the method. It gives the results in Table 2.", None),
        ("default", "Fig. 1. Depth vs. width of the architecture.", "drop_word"),
        ("default", None, "no_caption"),
    ],
)
def test_caption_filters(filters, caption, reason):
    drop = load_filters(filters).judge_caption(caption)
    assert (drop and drop.reason) == reason


@pytest.mark.parametrize(("white", "reason"), [(9, "too_dark"), (10, None), (95, None), (96, "too_white")])
def test_the_papers_histogram_filter(white, reason):
    picture = Image.new("L", (100, 1), 239)
    picture.paste(240, (0, 0, white, 1))
    drop = load_filters("paper").judge_picture(picture)
    assert (drop and drop.reason) == reason


def test_word_lists_come_from_a_file(tmp_path):
    path = tmp_path / "words.toml"
    path.write_text('keep = ["Übersicht", "架构"]\r\n', encoding="utf-8-sig")
    filters = load_filters(str(path))
    assert filters == Filters(keep=("Übersicht", "架构"))
    assert not filters.judge_caption("Abb. 1: ÜBERSICHT") and not filters.judge_caption("图 1 模型架构")
    path.write_text('kept = ["a"]')
    with pytest.raises(InputError, match="unknown field `kept`"):
        load_filters(str(path))


@given(
    st.sampled_from([("0.2", "0.4", "0.6"), ("1,000", "100", "10"), ("−1", "0", "1")]),
    st.booleans(),
    st.integers(30, 99),
)
def test_an_axis_is_even_in_both_place_and_value(ticks, upright, pitch):
    def placed(texts, steps):
        corners = [(0, step * pitch) if upright else (step * pitch, 0) for step in steps]
        return [FigureWord(text, Box(x, y, x + 20, y + 10), "pdf") for text, (x, y) in zip(texts, corners, strict=True)]

    assert axis_ticks(placed(ticks, (0, 1, 2))) == list(ticks)
    assert not axis_ticks(placed(ticks, (0, 1, 3)))
    assert not axis_ticks(placed((*ticks[:2], "7"), (0, 1, 2))) and not axis_ticks(placed("123", (0, 1, 2)))


def test_words_on_one_line_are_one_phrase():
    boxes = {"Input": (0, 0, 30, 10), "layer": (34, 0, 60, 10), "Far": (90, 0, 110, 10), "Below": (90, 14, 120, 24)}
    assert [each.text for each in phrases([FigureWord(text, Box(*box), "pdf") for text, box in boxes.items()])] == [
        "Input layer",
        "Far",
        "Below",
    ]


def test_a_smaller_jpeg_is_a_duplicate_and_a_changed_plot_is_not(everything):
    originals, found = Originals(), []
    pictures = [read_picture(each.image) for each in read_dataset(everything)]
    assert not any(originals.original_of(str(n), Fingerprint.of(picture, [])) for n, picture in enumerate(pictures))
    for number, picture in enumerate(pictures):
        picture.resize((picture.width * 2 // 3, picture.height * 2 // 3)).save(data := io.BytesIO(), "JPEG", quality=70)
        found.append(originals.original_of("copy", Fingerprint.of(read_picture(data.getvalue()), [])) == str(number))
        picture.paste(
            "red", (picture.width // 2, picture.height // 2, picture.width * 6 // 10, picture.height * 6 // 10)
        )
        assert originals.original_of("changed", Fingerprint.of(picture, [])) is None
    assert np.mean(found) > 0.9


def test_a_webdataset_whose_first_rows_have_no_arxiv_id_loads(synthetic, tmp_path, monkeypatch):
    monkeypatch.setenv("HF_DATASETS_OFFLINE", "1")
    monkeypatch.setenv("HF_HOME", str(tmp_path / "cache"))
    import datasets

    for number in range(10):
        shutil.copy(synthetic / f"pdfs/{number:06}.pdf", tmp_path / f"{number}.pdf")
        (tmp_path / f"{number}.arxiv.json").write_text(
            json.dumps({"arxiv_id": f"hep-th/990100{number}v1" * (number > 5)})
        )
    paperparts.parse_many(tmp_path, tmp_path / "parsed", to=["json"])
    build_dataset(tmp_path / "parsed", tmp_path / "out", replace(ALL, format="webdataset", test_share=0, dpi=30))
    ids = [sample.row.arxiv_id for sample in read_dataset(tmp_path / "out")]
    loaded = datasets.load_dataset(str(tmp_path / "out"), cache_dir=str(tmp_path / "cache"), split="train")
    assert not any(ids[:5]) and ids[-1] and [record["json"]["arxiv_id"] for record in loaded] == ids


def test_a_figure_that_is_too_long_for_one_image_gives_a_row_for_each(example_document, tmp_path):
    figure = next(each for each in example_document.figures if each.kind == "figure")
    pages = [PageBox(number % 5, Box(0, 0, 300, 700)) for number in range(7)]
    long = structs.replace(figure, page=0, box=pages[0].box, continued=pages[1:], words=[])
    facts = Metadata(doi="10.1234/ice", year=2020)
    saved = paperparts.save(structs.replace(example_document, figures=[long], metadata=facts), tmp_path / "ice", dpi=20)
    build_dataset(tmp_path / "ice", tmp_path / "out", ALL, workers=1)
    samples = list(read_dataset(tmp_path / "out"))
    assert [each.row.id for each in samples] == ["ice-Figure1-1", "ice-Figure1-2"]
    assert samples[1].image == (tmp_path / "ice" / saved.figures[0].more_images[0]).read_bytes()
    assert (samples[0].row.url, samples[0].row.year) == ("https://doi.org/10.1234/ice", 2020)
