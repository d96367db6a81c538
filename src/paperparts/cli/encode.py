from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

from paperparts.cli.console import progress_bars, report_failures


def encode(
    images: list[Path],
    /,
    *,
    out: Path,
    model: str = "default",
    verify: Annotated[bool, Parameter(negative=())] = False,
    device: str | None = None,
) -> None:
    """
    Args:
        images: Image files, folders of them, or a figure dataset.
        out: Gets STEM.npz for each image.
        model: "default", "compact", or the path of other weights.
        verify: Read each image and its reconstruction by OCR, and list the words and numbers that change.
        device: Such as cpu or cuda:1. By default, CUDA where there is that.
    """
    from paperparts.tokenizer.many import encode_many  # torch takes seconds to load, and may be missing

    with progress_bars() as bar:
        result = encode_many(images, out, model=model, verify=verify, device=device, progress=bar("Encoding"))
    for name, changes in result.changes.items():
        for change in changes:
            place = f"{name!r} at {change.box.x0:.0f},{change.box.y0:.0f}"
            kind = "number" if change.is_number else "word"
            print(f"{place}: {kind} {change.word}: {change.before!r} reads as {change.after!r}")
    if verify:
        found = [change for changes in result.changes.values() for change in changes]
        print(f"{len(found)} words changed, {sum(change.is_number for change in found)} of them numbers.")
    print(f"Encoded {len(result.written)} images into {out}")
    report_failures(result.failed)
