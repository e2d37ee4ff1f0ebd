from pathlib import Path

import pytest
from checkout import CORPUS, SEEDS

import aserdex


@pytest.fixture(scope="session")
def index(tmp_path_factory: pytest.TempPathFactory) -> aserdex.Index:
    return aserdex.build(CORPUS, tmp_path_factory.mktemp("demo") / "corpus.idx")


@pytest.fixture(scope="session")
def model(index: aserdex.Index) -> aserdex.Model:
    return index.learn(SEEDS, index.path.with_name("model"))


@pytest.fixture
def folder(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> Path:
    """An empty working directory."""
    monkeypatch.chdir(tmp_path)
    return tmp_path
