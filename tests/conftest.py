from pathlib import Path

import pytest
from hypothesis import settings

import paperparts

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def example():
    return Path(__file__).parent.parent / "examples" / "paper.pdf"


@pytest.fixture(scope="session")
def example_document(example):
    return paperparts.parse(example)


@pytest.fixture(scope="session")
def synthetic(tmp_path_factory):
    """Ten papers of a seed that the shipped model never saw."""
    folder = tmp_path_factory.mktemp("synthetic")
    paperparts.synthesize(folder, 10, paperparts.SynthSettings(seed=9001, dpi=100))
    return folder
