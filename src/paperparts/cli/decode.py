from pathlib import Path

from paperparts.cli.console import progress_bars, report_failures


def decode(tokens: list[Path], /, *, out: Path, model: str | None = None, device: str | None = None) -> None:
    """
    Args:
        tokens: Files that `encode` wrote, or folders of them.
        out: Gets STEM.png for each file.
        model: The weights that made the tokens. The shipped ones need not be named.
        device: Such as cpu or cuda:1. By default, CUDA where there is that.
    """
    from paperparts.tokenizer.many import decode_many  # torch takes seconds to load, and may be missing

    with progress_bars() as bar:
        result = decode_many(tokens, out, model=model, device=device, progress=bar("Decoding"))
    print(f"Decoded {len(result.written)} images into {out}")
    report_failures(result.failed)
