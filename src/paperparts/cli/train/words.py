from pathlib import Path


def words(articles: Path, /, *, out: Path) -> None:
    """Make the list of English words by which line-end hyphens are judged.

    Example: `paperparts train words articles.tar.xz --out words.txt.gz`

    Args:
        articles: A tar file or a folder of articles in JATS XML.
        out: The file to write.
    """
    from paperparts.parsing.training.words import make_word_list

    print(f"Wrote {make_word_list(articles, out)} entries to {out}.")
