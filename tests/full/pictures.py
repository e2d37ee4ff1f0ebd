"""Reads each picture format with an outside program, and compares it with the JSON Lines."""

import html
import json
import re
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path
from xml.etree import ElementTree

import networkx
import rdflib

MARKUP = ("</script><script>document.title='run'</script>", "\"a\\n&amp;é'")
PROBE = """<script>
[...document.querySelectorAll(".edge")].at(-1).dispatchEvent(new MouseEvent("click"));
document.body.dataset.probe = JSON.stringify({
  title: document.title,
  terms: [...document.querySelectorAll(".term text")].map((term) => term.textContent),
  open: [...document.querySelectorAll("details[open] blockquote")].map((q) => q.textContent),
});
</script>"""


def run(*command: str | Path, given: str | None = None) -> str:
    return subprocess.run(
        command, input=given, stdout=subprocess.PIPE, text=True, check=True
    ).stdout


def check(binary: str, corpus: Path, query: str, scratch: Path) -> None:
    index = scratch / "idx"
    run(binary, "build", corpus, "-o", index, "--force")

    def god(form: str) -> str:
        options = ["--format", form, "--limit", "30", "--evidence", "1"]
        return run(binary, "god", index, query, *options)

    records = [json.loads(line) for line in god("jsonl").splitlines()]
    triples = {(row["subject"], row["verb"], row["object"]) for row in records}
    terms = {term for subject, _, object_ in triples for term in (subject, object_)}
    assert triples

    rdf = rdflib.Graph().parse(data=god("turtle"), format="turtle")
    labels = {node: str(text) for node, text in rdf.subject_objects(rdflib.RDFS.label)}
    assert triples == {tuple(labels[node] for node in t) for t in rdf if t[1] in labels}

    graph = networkx.parse_graphml(god("graphml"), force_multigraph=True)
    names = dict(graph.nodes(data="label"))
    edges = graph.edges(data="label")
    assert triples == {(names[s], verb, names[o]) for s, o, verb in edges}

    drawing = ElementTree.fromstring(run("dot", "-Tsvg", given=god("dot")))
    texts = Counter(text.text for text in drawing.iterfind(".//{*}text"))
    assert texts == Counter([query, *terms, *(verb for _, verb, _ in triples)])

    page = scratch / "page.html"
    page.write_text(god("html") + PROBE)
    browser = ["chromium", "--headless", "--no-sandbox", "--log-level=3"]
    dom = run(*browser, f"--user-data-dir={scratch}", "--dump-dom", page.as_uri())
    seen = json.loads(html.unescape(re.findall('data-probe="([^"]*)"', dom)[0]))
    assert seen["title"].startswith(query)
    assert set(seen["terms"]) == terms
    evidence = records[-1]["evidence"][0]
    assert seen["open"] == [f"{evidence['text']} {evidence['id']}"]


def main() -> None:
    binary, demo = sys.argv[1:]
    words = [
        (MARKUP[0], "NOUN", 2, "nsubj"),
        ("say", "VERB", 0, "root"),
        (MARKUP[1], "NOUN", 2, "obj"),
    ]
    sentence = "".join(
        f"{at}\t{word}\t{word}\t{tag}\t_\t_\t{head}\t{label}\t_\t_\n"
        for at, (word, tag, head, label) in enumerate(words, 1)
    )
    with tempfile.TemporaryDirectory() as directory:
        scratch = Path(directory)
        (scratch / "markup.conllu").write_text(f"{sentence}\n" * 6)
        check(binary, Path(demo), "bee", scratch)
        check(binary, scratch / "markup.conllu", "say", scratch)
    print("turtle, graphml, dot and html agree with jsonl")


if __name__ == "__main__":
    main()
