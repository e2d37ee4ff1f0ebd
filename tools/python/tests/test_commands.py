"""Each call gives what its command prints."""

import json
import subprocess
from pathlib import Path
from typing import Any

import numpy as np
import pandas
import pytest
from checkout import CORPUS, SEEDS, command, printed

import aserdex

EATS = 'pattern { V[lemma="eat"]; V -[obj]-> O }'
CLAUSE = "a sharp knife cuts an onion cleanly"


def plain(records: object) -> Any:
    """As JSON has them, with numbers at 32 bits: the command prints each in its shortest form."""
    return json.loads(json.dumps(records), parse_float=np.float32, parse_int=np.float32)


@pytest.mark.parametrize(
    ("name", "words", "options"),
    [
        ("find", ["Bees", "nectar"], {}),
        ("find", ["onion"], {"kind": "pair", "exact": True, "limit": 2}),
        ("search", [EATS], {"kind": "eventuality", "limit": 3}),
        ("search", [EATS], {"group_by": "V.lemma,O.lemma"}),
        ("search", [EATS], {"columns": "O.Number"}),
        ("eventuality", [CLAUSE], {}),
        ("eventuality", ["knife onion"], {"partial": True, "threshold": 0.2, "limit": 3}),
        ("related", [CLAUSE], {"sense": "Contrast"}),
        ("related", ["a blunt knife crushes it"], {"incoming": True}),
        ("svo", [], {"subject": "bee", "evidence": 1}),
        ("svo", [], {"verb": "eat", "table": "vo", "sort": "logdice", "min_count": 1}),
        ("domain", ["volcano"], {"threshold": -0.1, "limit": 50}),
        ("god", ["volcano", "lava"], {"evidence": 2}),
        ("god", ["bee"], {"method": "paper", "threshold": 0.2, "min_score": 0.1}),
        ("export", [], {"limit": 20}),
        ("export", [], {"kind": "pair"}),
    ],
)
def test_queries(
    index: aserdex.Index, name: str, words: list[str], options: dict[str, Any]
) -> None:
    flags = [f"--{key.replace('_', '-')}={value}" for key, value in options.items()]
    expected = printed(name, index.path, *words, *(flag.removesuffix("=True") for flag in flags))
    records = getattr(index, name)(*words, **options)
    assert expected
    assert plain(records) == plain(expected)
    assert len(pandas.DataFrame(records)) == len(expected)


@pytest.mark.parametrize("name", ["find", "domain", "god"])
def test_batches(index: aserdex.Index, name: str) -> None:
    queries, call = ["bee honey", "zzz", "volcano"], getattr(index, name)
    each = [call(query) for query in queries]
    assert call(queries=iter(queries), count=True) == [len(records) for records in each]
    assert call(["bee", "honey"], count=True) == len(each[0]) > 0
    assert call(queries=[query.split() for query in queries], limit=2) == [
        {**record, "query": query}
        for query, records in zip(queries, each, strict=True)
        for record in records[:2]
    ]


def test_listings_and_batches_longer_than_a_wave(index: aserdex.Index) -> None:
    request = "pattern { A << B }"
    assert len(index.search(request, limit=17_000)) == 17_000 < index.search(request, count=True)
    counts = [index.find(word, count=True) for word in ("bee", "zzz", "lava")]
    assert index.find(queries=["bee", "zzz", "lava"] * 12_000, count=True) == counts * 12_000


def test_single_values(index: aserdex.Index) -> None:
    assert plain([index.info(top=3)]) == plain(printed("info", index.path, "--top", 3))
    assert index.verify()["files"] > 0
    assert index.svo("bee", count=True) == len(index.svo("bee"))
    assert index.search(EATS, explain=True) + "\n" == command(
        "search", index.path, EATS, "--explain"
    )
    pairs = index.similarity([("lava", "volcanoes"), ["lava", "zzz"]])
    expected = printed("similarity", index.path, "-", given="lava\tvolcanoes\nlava\tzzz\n")
    assert plain(pairs) == plain(expected)
    assert index.similarity("lava", "volcanoes") == pairs[0]["similarity"]
    assert index.similarity("lava", "zzz") is None


def test_options_may_be_numpy_values_and_sets(index: Any) -> None:
    assert index.find("bees", exact=np.True_) == []
    assert len(index.find("bees", exact=np.False_, limit=np.int64(2))) == 2
    assert index.related(CLAUSE, sense={"Contrast", "Co_Occurrence"}) == index.related(CLAUSE)


def test_extract() -> None:
    expected = printed("extract", CORPUS, "--kind", "pair", "--limit", 30)
    assert aserdex.extract([CORPUS], kind="pair", limit=30) == expected


def test_build_merges_indexes_and_takes_the_commands_options(
    index: aserdex.Index, folder: Path
) -> None:
    twice = aserdex.build(
        [index, str(CORPUS)], "twice.idx", no_domains=True, threads=1, window=None
    )
    assert twice.path == folder / "twice.idx"
    assert twice.find("bee", count=True) == 2 * index.find("bee", count=True)
    with pytest.raises(aserdex.UsageError, match="no vectors"):
        _ = twice.vectors


def test_files_are_the_commands(index: aserdex.Index, model: aserdex.Model, folder: Path) -> None:
    index.export("corpus.conllu")
    assert Path("corpus.conllu").read_text() == command("export", index.path, "--format", "conllu")
    index.mine(model=model, output="tuples.tsv")
    expected = command("mine", index.path, "--model", model.path, "--header")
    assert Path("tuples.tsv").read_text() == expected
    index.god("volcano", limit=9, evidence=3).save("ours.html")
    command("god", index.path, "volcano", "--limit", 9, "-o", "theirs.html")
    assert Path("ours.html").read_text() == Path("theirs.html").read_text()


def test_mine(index: aserdex.Index, model: aserdex.Model) -> None:
    options = ["--head", "bee", "--top", "50%", "--evidence", 1]
    expected = printed("mine", index.path, "--model", model.path, *options)
    assert expected
    assert index.mine(model=model, head="bee", top="50%", evidence=1) == expected
    assert index.mine(model=model.path, head="bee", top="50%", evidence=1) == expected
    assert set(pandas.DataFrame(model)["relation"]) <= set(model.relations)
    assert all(seed["reason"] for seed in model.unmatched)


def test_seeds_may_be_rows_records_or_a_frame(index: aserdex.Index) -> None:
    rows = [line.split("\t") for line in SEEDS.read_text().splitlines()]
    frame = pandas.DataFrame(rows, columns=["relation", "head", "tail"])
    expected = index.mine(SEEDS, method="paper")
    assert expected
    for seeds in (iter(rows), pandas.DataFrame(rows), frame, frame.to_dict("records")):
        assert index.mine(seeds, method="paper") == expected


def test_lookup_and_evaluate(index: aserdex.Index, model: aserdex.Model, folder: Path) -> None:
    tuples, texts = index.mine(model=model), ["Nothing.", "Volcanoes have craters, bees make honey"]
    index.mine(model=model, output="tuples.jsonl")
    expected = printed("lookup", "tuples.jsonl", "-", "--per-line", 2, given="\n".join(texts))
    assert expected
    assert aserdex.lookup(tuples, texts, per_line=2) == expected
    assert aserdex.TupleTable("tuples.jsonl").lookup(texts, per_line=2) == expected
    measure = ("evaluate", "tuples.jsonl", "--seeds", SEEDS)
    assert aserdex.evaluate(pandas.DataFrame(tuples), SEEDS) == printed(*measure)
    assert aserdex.evaluate(tuples, SEEDS, sample=5) == printed(*measure, "--sample", 5)


def test_the_command_keeps_its_exit_status() -> None:
    assert command("--version") == f"aserdex {aserdex.__version__}\n"
    with pytest.raises(subprocess.CalledProcessError, match="status 1"):
        command("info", "missing.idx")
