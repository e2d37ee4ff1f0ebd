"""Faults are exceptions of the right class, and notes are log records."""

import logging
import pickle
import shutil
from collections.abc import Callable
from pathlib import Path
from typing import Any

import pytest
from checkout import CORPUS

import aserdex


@pytest.mark.parametrize(
    ("call", "kind", "message"),
    [
        (lambda _: aserdex.Index("nowhere"), aserdex.NoIndexError, "nowhere"),
        (lambda _: aserdex.build("nothing", "new.idx"), FileNotFoundError, "nothing"),
        (lambda _: aserdex.build([], "new.idx"), aserdex.UsageError, "no inputs"),
        (lambda _: aserdex.build([7], "new.idx"), TypeError, "spaCy Doc"),  # type: ignore[list-item, unused-ignore]
        (lambda _: aserdex.build(CORPUS, "new.idx", memory="4"), aserdex.UsageError, "4G"),
        (lambda index: aserdex.build(CORPUS, index), aserdex.ExistsError, "force"),
        (lambda index: index.find(), TypeError, "either words"),
        (lambda index: index.find(7), TypeError, "a string"),
        (lambda index: index.find("bee", kinds="pair"), TypeError, "'kinds'.* kind, exact"),
        (lambda index: index.find("bee", kind="x"), aserdex.UsageError, "sentence, eventuality"),
        (lambda index: index.find("bee", limit=-1), aserdex.UsageError, "limit"),
        (lambda index: index.god("bee", threshold=2), aserdex.UsageError, "-1 to 1"),
        (lambda index: index.search("pattern {"), aserdex.RequestError, "column 10"),
        (lambda index: index.similarity("bee"), TypeError, "two terms"),
        (lambda index: index.mine(model="m", relations="IsA"), aserdex.UsageError, "needs seeds="),
        (
            lambda _: aserdex.build(CORPUS.parents[2] / "docs", "new.idx"),
            aserdex.InputError,
            r"aserdex\.parse",
        ),
        (lambda index: index.mine(), TypeError, "seeds= or model="),
        (lambda index: index.mine([{"head": "bee"}]), aserdex.InputError, "seeds:1"),
        (lambda index: index.export("graphs.xml"), aserdex.UsageError, r"\.conllu"),
    ],
)
def test_faults(
    index: aserdex.Index,
    folder: Path,
    call: Callable[[Any], object],
    kind: type[Exception],
    message: str,
) -> None:
    with pytest.raises(kind, match=message) as caught:
        call(index)
    copy = pickle.loads(pickle.dumps(caught.value))
    assert (type(copy), str(copy), vars(copy)) == (kind, str(caught.value), vars(caught.value))
    assert list(folder.iterdir()) == []


def test_a_fault_in_a_file_has_its_place(folder: Path) -> None:
    Path("bad.conllu").write_text("1\tHi\thi\tINTJ\t_\t_\t0\troot\t_\t_\n2\tthere\n")
    with pytest.raises(aserdex.InputError) as caught:
        aserdex.extract("bad.conllu")
    assert (caught.value.file, caught.value.line) == ("bad.conllu", 2)


def test_damage_reaches_no_array(index: aserdex.Index, folder: Path) -> None:
    file = next(Path(shutil.copytree(index.path, "copy.idx")).rglob("model.coarse"))
    content = bytearray(file.read_bytes())
    content[100] ^= 1
    file.write_bytes(content)
    damaged = aserdex.Index("copy.idx")
    for call in (damaged.verify, lambda: damaged.vectors.coarse):
        with pytest.raises(aserdex.DamagedError, match=r"model\.coarse"):
            call()


def test_a_model_is_verified_where_it_was_saved(index: aserdex.Index, folder: Path) -> None:
    seeds = [("CapableOf", "bee", "make honey")]
    with pytest.raises(aserdex.UsageError, match="output="):
        index.learn(seeds).verify()
    model = index.learn(seeds, "model")
    assert model.verify()["files"] > 0
    Path("model/tables/roles").write_bytes(b"")
    with pytest.raises(aserdex.DamagedError, match="roles"):
        model.verify()


def test_notes_warn_when_they_explain_a_result(
    index: aserdex.Index, caplog: pytest.LogCaptureFixture
) -> None:
    assert index.find("bees")
    assert index.find("volcamo", count=True) == 0
    assert caplog.messages == []
    assert index.find("volcamo") == []
    assert index.god("lava", "volcamo")
    assert ["Nearest: volcano" in message for message in caplog.messages] == [True, True]
    with caplog.at_level(logging.INFO, "aserdex"):
        index.find("bees")
    assert "its lemma `bee`" in caplog.messages[-1]
