"""The shipped tokenizers, through the API and the commands."""

import math
import shutil
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from commands import run
from hypothesis import given
from hypothesis import strategies as st
from networks import WORDS, diagram
from PIL import Image, ImageDraw

import paperparts
from paperparts import Tokens
from paperparts.core.errors import InputError
from paperparts.core.geometry import Box
from paperparts.reading.images import read_picture
from paperparts.reading.ocr import Reading, read_lines
from paperparts.tokenizer import codec
from paperparts.tokenizer.architecture import Small
from paperparts.tokenizer.evaluation.pixels import coloured_marks, psnr
from paperparts.tokenizer.readback import changes, lost_words
from paperparts.tokenizer.sequence import packed, unpacked
from paperparts.tokenizer.tiles import tiles_of

STORED = Path(__file__).parents[1] / "stored"


@pytest.fixture(scope="module")
def tokenizer():
    return paperparts.load_tokenizer()


@pytest.mark.parametrize(("name", "bits", "may_lose"), [("default", 0.44, 0), ("compact", 0.22, 2)])
def test_the_shipped_models_keep_words_and_colours(name, bits, may_lose):
    tokenizer = paperparts.load_tokenizer(name)
    made = tokenizer.decode(tokenizer.encode(diagram(text_size=28)))
    assert tokenizer.bits_per_pixel <= bits
    assert len(set(WORDS) - {line.text for line in read_lines(made)}) <= may_lose
    kept, keys = coloured_marks(diagram().crop((0, 220, 401, 259)), made.crop((0, 220, 401, 259)))
    assert keys == 4 and keys - kept <= may_lose


@pytest.mark.parametrize("name", ["default", "compact"])
def test_tokens_that_a_release_stored_still_decode(name, tmp_path):
    (path,) = paperparts.decode_many(STORED / f"{name}.npz", tmp_path).written.values()
    assert psnr(diagram(), read_picture(path)) > 22


@given(st.integers(1, 70), st.integers(1, 70))
def test_any_size_comes_back(tokenizer, width, height):
    made = tokenizer.decode(tokenizer.encode(blank := Image.new("RGB", (width, height), "white")))
    assert made.size == blank.size and np.asarray(made).min() >= 245


@pytest.mark.parametrize(
    "kind", ["L.png", "P.png", "RGBA.png", "LA.png", "I;16.png", "I;16B.tiff", "CMYK.tiff", "key.png", "turned.png"]
)
def test_each_kind_of_image_gives_the_same_tokens(tokenizer, tmp_path, kind):
    grey = diagram().convert("L").point(lambda level: 255 * (level > 200) + 68 * (100 < level <= 200))
    mode, options = kind.partition(".")[0], {}
    if mode.startswith("I"):
        image = Image.fromarray((np.asarray(grey, np.uint16) * 257).astype(">u2" if "B" in mode else "<u2"))
    elif mode.endswith("A"):
        image = Image.new(mode, grey.size, "black")
        image.putalpha(grey.point(lambda level: 255 - level))
    elif mode == "key":
        image, options = grey.point(lambda level: 7 if level == 255 else level), {"transparency": 7}
    elif mode == "turned":
        image, options = grey.rotate(90, expand=True), {"exif": Image.Exif()}
        options["exif"][0x0112] = 6
    else:
        image = grey.convert(mode)
    image.save(tmp_path / kind, **options)
    assert (tokenizer.encode(tmp_path / kind).ids == tokenizer.encode(grey.convert("RGB")).ids).all()


@given(st.integers(1, 90), st.integers(1, 90), st.integers(8, 30), st.integers(1, 4))
def test_tiles_own_each_cell_once_and_blend_into_the_whole(rows, columns, side, margin):
    owners, canvas = np.zeros((rows, columns), int), Image.new("RGB", (2 * columns, 2 * rows))
    for tile in tiles_of(rows, columns, side, margin):
        tile.own_part(seen := owners[tile.rows.seen, tile.columns.seen])[:] += 1
        assert max(seen.shape) <= side + 2 * margin + 2 * margin
        tile.blend_into(canvas, Image.new("RGB", (2 * seen.shape[1], 2 * seen.shape[0]), "white"), 2, margin)
    assert (owners == 1).all() and np.asarray(canvas).min() == 255


def test_tiles_leave_no_seams(tokenizer, monkeypatch):
    picture = diagram().resize((700, 500))
    monkeypatch.setattr(codec, "_SMALL_TILE", 200)
    tiled, tokens = paperparts.load_tokenizer(), tokenizer.encode(picture)
    assert (tiled.encode(picture).ids == tokens.ids).mean() > 0.999
    assert np.abs(np.asarray(tiled.decode(tokens), int) - np.asarray(tokenizer.decode(tokens))).max() <= 1


@given(st.integers(1, 9), st.integers(1, 9), st.integers(0, 99))
def test_a_grid_comes_back_from_its_sequence(rows, columns, seed):
    dice, shape = np.random.default_rng(seed), Small()
    held = np.arange(6)[:, None, None] < dice.integers(7, size=(rows, columns))
    ids = packed(shape, grid := np.where(held, dice.integers(7**5, size=held.shape), -1))
    assert len(ids) == held.sum() + math.ceil(rows * columns / 5)
    assert (unpacked(shape, np.append(ids, [3, 4]), rows, columns) == grid).all()
    cut = unpacked(shape, ids[: len(ids) // 2], rows, columns)
    assert ((cut == grid) | (cut == -1)).all()


def test_the_sequence_is_as_documented():
    grid = np.full((6, 2, 3), -1)
    grid[:2, 0, 1], grid[0, 1, 2] = (70, 80), 90
    assert packed(Small(), grid).tolist() == [2 * 7, 70, 80, 1, 90]


def test_words_get_the_codes_that_blank_paper_does_not_need(tokenizer):
    ImageDraw.Draw(picture := Image.new("RGB", (200, 80), "white")).text((160, 66), "0.486", "black")
    tokens = tokenizer.encode(picture)
    counts = ((grid := tokenizer.to_grid(tokens)) >= 0).sum(axis=0)
    assert len(tokens.ids) == tokenizer.length(200, 80) == 500 and counts[8:, 20:23].min() == 6 > np.median(counts)
    assert (tokenizer.from_grid(grid, 200, 80).ids == tokens.ids).all()
    with pytest.raises(InputError, match="1050 codes too many"):
        tokenizer.from_grid(np.zeros_like(grid), 200, 80)


@given(st.integers(0, 99))
def test_any_sampled_sequence_decodes(tokenizer, seed):
    ids = np.random.default_rng(seed).integers(tokenizer.vocabulary, size=tokenizer.length(50, 30))
    assert tokenizer.decode(Tokens(ids, 50, 30, tokenizer.name, tokenizer.digest)).size == (50, 30)


def test_a_batch_equals_its_images_one_by_one(tokenizer):
    pictures = [diagram((64, 48)), diagram((64, 48)).rotate(180), diagram((90, 50))]
    batch = tokenizer.encode_batch(pictures)
    for picture, tokens, made in zip(pictures, batch, tokenizer.decode_batch(batch), strict=True):
        assert (tokens.ids == tokenizer.encode(picture).ids).mean() > 0.98 and psnr(made, tokenizer.decode(tokens)) > 55


def test_tokens_that_do_not_fit_are_refused(tokenizer):
    tokens = tokenizer.encode(diagram((40, 24)))
    with pytest.raises(InputError, match=r"of the model 'default'.*mean nothing to 'compact'"):
        paperparts.load_tokenizer("compact").decode(tokens)
    for change, cause in [
        ({"width": 400}, "needs"),
        ({"ids": tokens.ids + 20000}, "must be from 0"),
        ({"height": 10**9}, "pixels"),
    ]:
        with pytest.raises(InputError, match=cause):
            tokenizer.decode(replace(tokens, **change))


def test_the_commands(tmp_path):
    (tmp_path / "in/deep").mkdir(parents=True)
    diagram(text_size=28).save(tmp_path / "in/图 1.v2.PNG")
    diagram(text_size=7).save(tmp_path / "in/deep/tiny.jpg")
    (tmp_path / "in/broken.png").write_bytes((tmp_path / "in/图 1.v2.PNG").read_bytes()[:500])
    result = run("encode", "in", "--out", "tokens", "--verify", cwd=tmp_path)
    assert result.returncode == 1 and "failed: 'in/broken.png': cannot read the image" in result.stderr
    assert "'in/deep/tiny.jpg' at " in result.stdout and "图" not in result.stdout
    (tmp_path / "tokens/other.npz").write_text("no tokens")
    result = run("decode", "tokens", "--out", "made", cwd=tmp_path)
    assert result.returncode == 1 and "is damaged" in result.stderr and (tmp_path / "made/deep/tiny.png").exists()
    with Image.open(tmp_path / "made/图 1.v2.png") as made:
        assert made.size == diagram().size and "reconstruction" in made.text["Comment"]


def test_nothing_is_overwritten_that_is_not_ours(tmp_path):
    for place, folder in enumerate("ab"):
        (tmp_path / folder).mkdir()
        diagram((30 + place, 30)).save(tmp_path / folder / "figure.png")
    original = (tmp_path / "a/figure.png").read_bytes()
    first, second = (paperparts.encode_many(tmp_path / folder, tmp_path / "tokens").written for folder in "ab")
    assert [Tokens.load(*each.values()).width for each in (first, second)] == [30, 31]
    moments = {path: path.stat().st_mtime_ns for path in (tmp_path / "tokens").iterdir()}
    assert paperparts.encode_many([tmp_path / "b", tmp_path / "a"], tmp_path / "tokens").written == first | second
    assert moments == {path: path.stat().st_mtime_ns for path in (tmp_path / "tokens").iterdir()}
    assert "is not a reconstruction" in str(paperparts.decode_many(first.values(), tmp_path / "a").failed)
    assert (tmp_path / "a/figure.png").read_bytes() == original


def test_a_whole_dataset(example, tmp_path):
    paperparts.parse_many(shutil.copy(example, tmp_path / "2210.11248v2.pdf"), tmp_path / "parsed")
    settings = paperparts.DatasetSettings(format="parquet", keep="all", ocr=False, test_share=0)
    paperparts.build_dataset(tmp_path / "parsed", tmp_path / "figures", settings)
    paperparts.encode_many(tmp_path / "figures", tmp_path / "tokens")
    names = sorted(f"{each.row.id}.npz" for each in paperparts.read_dataset(tmp_path / "figures"))
    assert (
        names[0] == "2210.11248v2-Figure1-1.npz"
        and sorted(path.name for path in tmp_path.glob("tokens/train/*")) == names
    )


def test_a_changed_digit_is_found_even_if_its_number_stands_elsewhere():
    here, there = Box(0, 0, 50, 10), Box(0, 40, 50, 50)
    before = [Reading("n = 266", here, 0.99), Reading("260 x", there, 0.99), Reading("unsure", there, 0.5)]
    after = [Reading("n = 260", here, 0.99), Reading("266", there, 0.99)]
    assert [(each.word, each.after) for each in changes(before, after)] == [("266", "n = 260"), ("260", "266")]
    assert lost_words(before, after) == [] and lost_words(before, after[:1]) == ["266"]


def test_a_key_that_turned_grey_is_not_kept():
    real, made = diagram(), diagram()
    ImageDraw.Draw(made).line((23, 235, 63, 235), "#906060", 2)
    assert coloured_marks(real, made) == (3, 4)
