"""Score tokenizers and codecs on a set of figures."""

from collections.abc import Sequence
from itertools import islice
from pathlib import Path

import msgspec
import numpy as np
from msgspec import Struct

from paperparts.core.errors import InputError, needing_extra

with needing_extra("models"):
    from paperparts.tokenizer.evaluation.candidates import Candidate, candidate_named
    from paperparts.tokenizer.evaluation.fid import frechet_distance
    from paperparts.tokenizer.evaluation.judge import Judge, Verdict

from paperparts.core.files import write_whole
from paperparts.figure_datasets.storage.any_format import read_dataset
from paperparts.formats.html import data_address, template
from paperparts.reading.images import read_picture, with_short_side
from paperparts.runs.jobs import Progress, no_progress
from paperparts.tokenizer.evaluation.settings import DEFAULT_MODELS, ScoreSettings

_ON_THE_SHEET = 24  # figures
_MAX_ASPECT = 16  # at its short side, a longer strip would be a huge picture


class TokenizerScores(Struct):
    figures: int
    counted: dict[str, int]  # how many words, numbers and coloured marks the originals have
    scores: dict[str, dict[str, float]]  # by model and measure
    left_out: dict[str, str]  # the reason, by figure


def evaluate_tokenizer(
    figures: Path | str,
    out: Path | str,
    models: Sequence[Path | str | Candidate] = DEFAULT_MODELS,
    settings: ScoreSettings | None = None,
    *,
    progress: Progress = no_progress,
) -> TokenizerScores:
    """Score on a dataset's test split, or on all images of a folder. `out` gets scores.json and sheet.html."""
    settings, out = settings or ScoreSettings(), Path(out)
    samples = read_dataset(figures, "test")
    candidates = [
        each if isinstance(each, Candidate) else candidate_named(each, settings.device)
        for each in dict.fromkeys(models)
    ]
    judge, verdicts, sheet, left_out = Judge(settings, out / ".scores"), list[list[Verdict]](), list[object](), {}
    for sample in islice(samples, settings.limit):
        try:
            picture = read_picture(sample.image)
            if max(picture.size) > _MAX_ASPECT * min(picture.size):
                raise InputError(f"it is over {_MAX_ASPECT} times as long as it is wide")
        except InputError as error:
            left_out[sample.row.id] = str(error)
            continue
        judged = judge.judge(picture := with_short_side(picture, settings.short_side), candidates)
        verdicts.append([verdict for _, verdict in judged])
        if len(sheet) < _ON_THE_SHEET:
            sheet.append(
                (
                    sample.row.id,
                    data_address(picture, "png"),
                    [(data_address(made, "png"), each) for made, each in judged],
                )
            )
        progress(len(verdicts), None)
    if not verdicts or not candidates:
        raise InputError(f"nothing to score in {figures}: give a model, and images or a dataset with a test split")
    progress(len(verdicts), len(verdicts))

    fid = judge.inception.label if judge.inception else ""
    scores = {
        each.name: _summed(column, fid) for each, column in zip(candidates, zip(*verdicts, strict=True), strict=True)
    }
    counted = {name: sum(row[0].shares[name][1] for row in verdicts) for name in verdicts[0][0].shares}
    result = TokenizerScores(len(verdicts), counted, scores, left_out)
    write_whole(out / "scores.json", msgspec.json.format(msgspec.json.encode(result)) + b"\n")
    write_whole(
        out / "sheet.html", template(Path(__file__).with_name("sheet.html")).render(result=result, sheet=sheet).encode()
    )
    return result


def _summed(verdicts: Sequence[Verdict], fid: str) -> dict[str, float]:
    scores = {name: float(np.mean([each.means[name] for each in verdicts])) for name in verdicts[0].means}
    if len(features := [each.features for each in verdicts if each.features]) > 1:
        scores[fid] = frechet_distance([real for real, _ in features], [made for _, made in features])
    for name in verdicts[0].shares:
        right, total = np.sum([each.shares[name] for each in verdicts], axis=0)
        scores |= {name: float(right / total)} if total else {}
    return scores
