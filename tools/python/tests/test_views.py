"""Vectors for NumPy, and pictures for Jupyter."""

import pickle
import shutil
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest

import aserdex


def test_the_views_are_the_mapped_files(index: aserdex.Index, folder: Path) -> None:
    shutil.copytree(index.path, "copy.idx")
    coarse = aserdex.Index("copy.idx").vectors.coarse
    with pytest.raises(ValueError, match="read-only"):
        coarse[0, 0] = 1
    with pytest.raises(ValueError, match="WRITEABLE"):
        coarse.setflags(write=True)
    with next(folder.rglob("model.coarse")).open("r+b", buffering=0) as file:
        file.seek(file.read().index(coarse.tobytes()))
        file.write(bytes([1, 2, 3]))
    shutil.rmtree("copy.idx")
    assert coarse[0, :3].tolist() == [1, 2, 3]


def test_floats_follow_the_format(index: aserdex.Index) -> None:
    vectors = index.vectors
    fine = np.hstack([vectors.fine >> 4, (vectors.fine << 4) >> 4])[:, : vectors.shape[1]]
    floats = vectors.to_numpy()
    assert (
        floats == (16 * vectors.coarse.astype("float32") + fine) * vectors.scales[:, None]
    ).all()
    assert np.array_equal(np.asarray(vectors, dtype=float), floats)
    assert np.linalg.norm(floats, axis=1) == pytest.approx(1, abs=1e-3)
    assert all(
        (vectors[term] == row).all() for term, row in zip(vectors.terms, floats, strict=True)
    )
    cosine = index.similarity("lava", "volcano")
    assert vectors["lava"] @ vectors["volcano"] == pytest.approx(cosine, abs=1e-5)
    assert "the" not in vectors
    with pytest.raises(KeyError):
        vectors["zzz"]


def words(svg: str | None) -> set[str]:
    return set(ElementTree.fromstring(f"<cell>{svg}</cell>").itertext())


def test_relations_draw_what_they_hold(index: aserdex.Index) -> None:
    relations = pickle.loads(pickle.dumps(index.god("volcano")))
    terms = [{relation["subject"], relation["object"]} for relation in relations]
    assert terms[0] | terms[5] <= words(relations._repr_html_())
    assert set.union(*terms) & words(relations[:1].svg) == terms[0]
    assert relations[:0]._repr_html_() is None


def test_graphs_draw_their_arcs(index: aserdex.Index) -> None:
    graphs = index.search('pattern { Tool[lemma="knife"]; V -[nsubj]-> Tool }', draw=True)
    assert {"Tool", "knife", "nsubj"} <= words(graphs[0]._repr_svg_()) & words(graphs._repr_html_())
    found = pickle.loads(pickle.dumps(index.find("knife", "onion", draw=True)))[0]
    assert found in index.export(limit=5)
    assert "onion" in words(found.svg)
