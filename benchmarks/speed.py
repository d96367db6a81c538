"""Pages per CPU-second of whole processes with one worker, beside the peers: speed.py FOLDER_OF_PDFS"""

import sys
import tempfile
from pathlib import Path

from harness import PAPERPARTS, PEERS, measure, peer_command, print_table

from paperparts.reading.pdf import Pdf

# What every PDFium-based tool has to do: load each page and its text.
FLOOR = """
import sys, pypdfium2
for file in sys.argv[1:]:
    for page in pypdfium2.PdfDocument(file):
        page.get_textpage().get_text_range()
        page.close()
"""
API = "import sys, paperparts\nfor f in sys.argv[1:]: paperparts.parse(f)"


def main(folder: Path) -> None:
    pdfs, pages = sorted(folder.glob("*.pdf")), 0
    for path in pdfs:
        with Pdf(path) as pdf:
            pages += pdf.page_count
    with tempfile.TemporaryDirectory() as name:
        parse = [*PAPERPARTS, "parse", folder, "--workers", "1", "--out"]
        commands = {
            "paperparts `--to json`": [*parse, Path(name, "json"), "--to", "json"],
            "paperparts, default outputs": [*parse, Path(name, "all")],
            "`paperparts.parse()`": [sys.executable, "-c", API, *pdfs],
            "PDFium loading the text": [sys.executable, "-c", FLOOR, *pdfs],
        } | {peer: peer_command(peer, Path(name, peer), pdfs) for peer in PEERS}
        costs = {tool: measure(command) for tool, command in commands.items()}
    ours = costs["paperparts `--to json`"].cpu_seconds
    print(f"{len(pdfs)} papers, {pages} pages\n")
    print_table(
        ["Tool", "Pages per CPU-second", "CPU time against `--to json`", "Peak MB"],
        [
            [tool, f"{pages / c.cpu_seconds:.1f}", f"{c.cpu_seconds / ours:.2f}", round(c.peak_megabytes)]
            for tool, c in costs.items()
        ],
    )


if __name__ == "__main__":
    main(Path(sys.argv[1]))
