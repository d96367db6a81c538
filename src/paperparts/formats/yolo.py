"""YOLO's labels: a text file for each image, and a YAML file that names the classes and the splits."""

import json
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

from paperparts.core.files import write_whole
from paperparts.core.geometry import Box


def yolo_labels(boxes: Iterable[tuple[int, Box]], width: float, height: float) -> str:
    """A line for each box: its class from 0, then its centre and its size as shares of the page."""
    lines = []
    for number, box in boxes:
        x0, y0, x1, y1 = (min(max(edge / side, 0), 1) for edge, side in zip(box, (width, height) * 2, strict=True))
        lines.append(f"{number} {(x0 + x1) / 2:.6f} {(y0 + y1) / 2:.6f} {x1 - x0:.6f} {y1 - y0:.6f}\n")
    return "".join(lines)


def write_yolo_index(folder: Path, classes: Sequence[str], splits: Mapping[str, Iterable[str]]) -> None:
    """`splits` has the images of "train" and "val", relative to the folder."""
    for split, images in splits.items():
        write_whole(folder / f"yolo-{split}.txt", "".join(f"./{image}\n" for image in images).encode())
    lines = [*(f"{split}: yolo-{split}.txt" for split in splits), f"names: {json.dumps(list(classes))}"]
    write_whole(folder / "yolo.yaml", "".join(f"{line}\n" for line in lines).encode())
