"""What `aserdex.parse` does before it needs spaCy."""

import gzip
import subprocess
import sys
from pathlib import Path

import pytest

from aserdex import parse

TEXT = "\ufeffOne\r\n  two.\r\n \r\n\r\nThree\tfour.\nFive."


@pytest.mark.parametrize(
    ("unit", "expected"),
    [
        ("file", [("One two.", "a.gz"), ("Three four. Five.", "a.gz")]),
        ("paragraph", [("One two.", "a.gz:1"), ("Three four. Five.", "a.gz:5")]),
        (
            "line",
            [("One", "a.gz:1"), ("two.", "a.gz:2"), ("Three four.", "a.gz:5"), ("Five.", "a.gz:6")],
        ),
    ],
)
def test_documents(folder: Path, unit: parse.Unit, expected: list[tuple[str, str]]) -> None:
    Path("a.gz").write_bytes(gzip.compress(TEXT.encode()))
    assert list(parse.passages(Path("a.gz"), unit)) == expected


@pytest.mark.parametrize("piece", ["Bees make honey. ", "Bees make\nhoney.\n", "honey ", "x"])
def test_a_long_paragraph_is_cut_and_nothing_lost(folder: Path, piece: str) -> None:
    Path("a.txt").write_text(piece * 25_000)
    texts = [text for text, _ in parse.passages(Path("a.txt"))]
    assert max(map(len, texts)) <= parse.LONGEST_PASSAGE
    assert all(text.endswith(piece.split()[-1]) for text in texts)
    assert "".join("".join(texts).split()) == "".join(piece.split()) * 25_000


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("café".encode("latin-1"), "b.txt: this is not utf-8 text"),
        ("cafe".encode("utf-16-le"), "b.txt:1: this is not plain text"),
        (None, "No such file"),
    ],
)
def test_a_bad_file_stops_all_output(folder: Path, content: bytes | None, message: str) -> None:
    Path("a.txt").write_text("Bees make honey.")
    if content:
        Path("b.txt").write_bytes(content)
    line = [sys.executable, "-m", "aserdex.parse", "a.txt", "b.txt"]
    run = subprocess.run(line, capture_output=True, text=True)
    assert (run.returncode, run.stdout, run.stderr.count("\n")) == (1, "", 1)
    assert message in run.stderr
