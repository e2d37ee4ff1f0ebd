"""From plain text to an index: spaCy's documents, `aserdex.parse`, the manual's page, and Ray."""

import os
import shlex
import shutil
import subprocess
import sys
import threading
from collections.abc import Iterator
from pathlib import Path

import pytest
import spacy
from checkout import CORPUS, ROOT, examples
from spacy.tokens import Doc

import aserdex
from aserdex import parse


@pytest.fixture(scope="session")
def nlp() -> spacy.Language:
    return parse.load()


@pytest.fixture(autouse=True)
def in_empty_folder(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def ray_stays_local(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    """By default Ray reports usage, and probes the network for its address and its cloud."""
    monkeypatch.setenv("RAY_USAGE_STATS_ENABLED", "0")
    # Despite its name, this binds Ray to the loopback address on Linux too.
    monkeypatch.setenv("RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER", "0")
    # Only a named provider keeps it from the clouds' metadata services, even with reports off.
    (tmp_path / "ray_bootstrap_config.yaml").write_text("provider: {type: local}\n")
    monkeypatch.setenv("HOME", str(tmp_path))


def test_the_manual_runs_and_ray_equals_a_single_build(ray_stays_local: None) -> None:
    paragraphs = CORPUS.with_suffix(".txt").read_text().split("\n\n")
    Path("texts").mkdir()
    for start in range(0, len(paragraphs), 10):
        Path(f"texts/{start:03}.txt").write_text("\n\n".join(paragraphs[start : start + 10]))
    shutil.copy(ROOT / "tools/python/examples/ray_build.py", ".")
    python = shlex.quote(sys.executable)
    commands = f'python() {{ {python} "$@"; }}; aserdex() {{ python -m aserdex "$@"; }}\n'
    names = {}
    for language, code in examples("text.md"):
        if language == "python":
            exec(code, names)
        else:
            subprocess.run(["bash", "-euo", "pipefail", "-c", commands + code], check=True)
    assert "<svg" in Path("volcano.html").read_text()
    assert len(names["tuples"]) > 100
    assert names["index"].find("pumice", "gas")[-1]["id"] == "1-1"

    single, sharded = aserdex.Index("corpus.idx"), aserdex.Index("sharded.idx")
    assert len(sharded.info()["sources"]) > 2
    for kind in ("sentence", "eventuality", "pair"):
        assert sharded.export(kind=kind) == single.export(kind=kind)
    assert sharded.svo() == single.svo()
    assert (sharded.vectors.to_numpy() == single.vectors.to_numpy()).all()
    assert not Path("sharded.idx.shards").exists()


def test_white_space_leaves_trees_and_text_whole(nlp: spacy.Language) -> None:
    texts = ["", " \n", "\n\n Bees\tmake  honey,\nand # wax.\n\n\nThey don't\u00a0sleep.\u2028 "]
    words, spaces = ["(", "\n", "bees", "hum"], [False, False, True, False]
    blank_root = Doc(
        nlp.vocab, words, spaces, heads=[1, 1, 3, 1], deps=["dep", "ROOT", "nsubj", "dep"]
    )
    index = aserdex.build([*nlp.pipe(texts), blank_root], "a.idx")
    *sentences, last = index.export()
    assert " ".join(sentence["text"] for sentence in sentences) == " ".join(texts[2].split())
    assert [token["head"] for token in last["tokens"]] == [3, 3, 0]
    assert (sentences[0]["id"], last["id"], index.info()["documents"]) == ("3-1", "4-1", 2)


def test_one_document_is_an_input(nlp: spacy.Language) -> None:
    pairs = aserdex.extract(nlp("I ate because I was hungry."), kind="pair")
    assert "Reason" in [pair["sense"] for pair in pairs]


def test_text_without_a_parse_is_refused(nlp: spacy.Language) -> None:
    with pytest.raises(aserdex.InputError, match="document 2: no parse"):
        aserdex.build([nlp("Bees hum."), nlp.make_doc("Bees hum.")], "a.idx")
    with pytest.raises(aserdex.UsageError, match="spacy download missing"):
        parse.load("missing")


@pytest.mark.parametrize("fault", [ZeroDivisionError, KeyboardInterrupt])
def test_a_failing_iterator_commits_nothing(
    nlp: spacy.Language, fault: type[BaseException]
) -> None:
    def documents() -> Iterator[Doc]:
        for doc in [nlp("Bees make honey from the nectar of flowers.")] * 3_000:
            assert threading.current_thread() is threading.main_thread()
            yield doc
        raise fault

    with pytest.raises(fault):
        aserdex.build(documents(), "a.idx")
    assert os.listdir() == []


def test_a_refused_build_ends_an_endless_iterator(nlp: spacy.Language) -> None:
    doc = nlp("Bees hum.")
    aserdex.build(doc, "a.idx")
    with pytest.raises(aserdex.ExistsError):
        aserdex.build(iter(lambda: doc, None), "a.idx")


def test_the_pipe_that_build_advises() -> None:
    Path("a.txt").write_text("Bees hum.\nCafés close.\n")
    with pytest.raises(aserdex.InputError, match=r"python -m aserdex\.parse FILES"):
        aserdex.build("a.txt", "a.idx")
    pipe = '"$0" -m aserdex.parse - --documents line --processes 2 <a.txt'
    pipe += ' | "$0" -m aserdex build - -o a.idx'
    subprocess.run(["bash", "-o", "pipefail", "-c", pipe, sys.executable], check=True)
    found = aserdex.Index("a.idx").export()
    assert [(each["id"], each["text"]) for each in found] == [
        ("stdin:1-1", "Bees hum."),
        ("stdin:2-1", "Cafés close."),
    ]
