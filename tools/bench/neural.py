"""Compare the neural ranker with the same model in PyTorch. It needs torch and transformers.

usage: neural.py EXAMPLE parity ENCODER...
       neural.py EXAMPLE speed INDEX MODEL [COUNT]

EXAMPLE is the program that `cargo build --example neural` makes. Both sides run on one thread,
and times are processor time from a graph's words to a tuple's logit.
"""

import json
import math
import os
import subprocess
import sys
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, TypedDict

import torch
from safetensors.torch import load_file
from transformers import BertModel, PreTrainedTokenizerFast

TOLERANCE = 1e-4
BATCH = 32
TEXTS = [
    "Dogs bark",
    "the cat chased the other cat",
    "unbelievably , Zürich 's well-known photosynthesizers grew 3.5 %",
    " ".join(["bees make honey and"] * 30),
]


class Graph(TypedDict):
    words: list[str]
    neighbours: list[list[int]]
    ends: list[list[int]]
    frequency: float
    kind: str


class Reading(TypedDict):
    relation: int
    logit: float
    graphs: list[Graph]


def rust(example: str, *arguments: str) -> Any:
    environment = os.environ | {"RAYON_NUM_THREADS": "1"}
    return json.loads(subprocess.check_output([example, *arguments], env=environment))


class Encoder:
    def __init__(self, name: str) -> None:
        self.tokenizer = PreTrainedTokenizerFast.from_pretrained(name, pad_token="[PAD]")
        self.bert = BertModel.from_pretrained(name, add_pooling_layer=False).eval()

    def vectors(self, texts: Sequence[Sequence[str]]) -> list[Any]:
        """For each text, a matrix with the mean of each word's pieces."""
        batch = self.tokenizer(texts, is_split_into_words=True, padding=True, return_tensors="pt")
        matrices = []
        for at, rows in enumerate(self.bert(**batch).last_hidden_state):
            owners = torch.tensor([-1 if word is None else word for word in batch.word_ids(at)])
            owns = (torch.arange(len(texts[at]))[:, None] == owners).float()
            matrices.append(owns @ rows / owns.sum(1, keepdim=True))
        return matrices


class Ranker:
    def __init__(self, model: Path) -> None:
        folder = model / "tables" / "neural"
        self.encoder = Encoder(str(folder))
        self.weights = load_file(folder / "classifier.safetensors")

    def logit(self, words: Any, graph: Graph, relation: int) -> float:
        if "attention" in self.weights:
            own, other = (words @ half for half in self.weights["attention"].chunk(2))
            places = range(len(words))
            joined = torch.tensor([[at in row for at in places] for row in graph["neighbours"]])
            shares = (own + other.T).masked_fill(~joined, -math.inf).softmax(1).nan_to_num()
            words = torch.cat([words, shares @ words], 1)
        inputs = [
            *(words[end].mean(0) for end in graph["ends"]),
            self.weights["frequencies"][min(max(int(math.log2(graph["frequency"])), 0), 6)],
            self.weights["kinds"][int(graph["kind"] == "pair")],
            torch.ones(1),
        ]
        head = self.weights["heads"][relation] + self.weights["shared"][0]
        return float(torch.cat(inputs) @ head)

    def mean(self, reading: Reading, matrices: Sequence[Any]) -> float:
        pairs = zip(matrices, reading["graphs"], strict=True)
        logits = [self.logit(words, graph, reading["relation"]) for words, graph in pairs]
        return sum(logits) / len(logits)

    def one_at_a_time(self, readings: Sequence[Reading]) -> list[float]:
        """As the paper's authors ran it: a tuple's graphs are one padded batch."""
        return [
            self.mean(each, self.encoder.vectors([graph["words"] for graph in each["graphs"]]))
            for each in readings
        ]

    def batched(self, readings: Sequence[Reading]) -> list[float]:
        """Each distinct text once, in batches of like length."""
        distinct = {tuple(graph["words"]) for each in readings for graph in each["graphs"]}
        texts = sorted(distinct, key=lambda words: (len(words), words))
        encoded: dict[tuple[str, ...], Any] = {}
        for start in range(0, len(texts), BATCH):
            batch = texts[start : start + BATCH]
            matrices = self.encoder.vectors([list(words) for words in batch])
            encoded.update(zip(batch, matrices, strict=True))
        return [
            self.mean(each, [encoded[tuple(graph["words"])] for graph in each["graphs"]])
            for each in readings
        ]


def parity(example: str, name: str) -> float:
    ours = rust(example, "vectors", name, *TEXTS)
    theirs = Encoder(name).vectors([text.split(" ") for text in TEXTS])
    gap = max(float((torch.tensor(a) - b).abs().max()) for a, b in zip(ours, theirs, strict=True))
    print(f"{name}: word vectors differ by at most {gap:.1e}")
    return gap


def speed(example: str, index: str, model: str, count: str = "1000") -> float:
    ours = rust(example, "score", index, model, count)
    readings: list[Reading] = [each for each in ours["tuples"] if each["graphs"]]
    ranker = Ranker(Path(model))
    ranker.one_at_a_time(readings[:5])
    print(f"aserdex: {len(readings)} tuples in {ours['seconds']:.2f} s")

    def compare(name: str, score: Callable[[Sequence[Reading]], list[float]]) -> float:
        start = time.process_time()
        logits = score(readings)
        seconds = time.process_time() - start
        gap = max(abs(each["logit"] - logit) for each, logit in zip(readings, logits, strict=True))
        ratio = seconds / ours["seconds"]
        print(f"PyTorch, {name}: {seconds:.2f} s, {ratio:.2f}x; logits differ by at most {gap:.1e}")
        return gap

    return max(
        compare("a tuple at a time", ranker.one_at_a_time), compare("batched", ranker.batched)
    )


def main() -> None:
    torch.set_num_threads(1)
    torch.set_grad_enabled(False)
    os.environ["TOKENIZERS_PARALLELISM"] = "false"
    match sys.argv[1:]:
        case [example, "parity", *names] if names:
            gap = max(parity(example, name) for name in names)
        case [example, "speed", index, model, *count] if len(count) < 2:
            gap = speed(example, index, model, *count)
        case _:
            sys.exit(__doc__)
    if not gap <= TOLERANCE:
        sys.exit(f"the two differ by more than {TOLERANCE}")


if __name__ == "__main__":
    main()
