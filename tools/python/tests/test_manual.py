"""The examples of docs/python.md run, in order, on the sample that the page starts from."""

import shutil
from pathlib import Path

from checkout import CORPUS, SEEDS, examples


def test_examples(folder: Path) -> None:
    for file in (CORPUS, SEEDS):
        shutil.copy(file, folder)
    names: dict[str, object] = {}
    for language, code in examples("python.md"):
        assert language == "python"
        exec(code, names)
    assert "<svg" in Path("volcano.html").read_text()
