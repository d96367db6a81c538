"""Write the tables that pymupdf4llm finds, each as rows of texts, inside its own environment: tables.py OUT PDF..."""

import json
import sys
from pathlib import Path

from run import _pymupdf4llm

if __name__ == "__main__":
    out, *pdfs = sys.argv[1:]
    for pdf in pdfs:
        pages = json.loads(_pymupdf4llm().to_json(pdf, use_ocr=False))["pages"]
        tables = [box["table"]["extract"] for page in pages for box in page["boxes"] if box.get("table")]
        (Path(out) / f"{Path(pdf).stem}.json").write_text(json.dumps(tables))
