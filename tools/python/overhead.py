"""Time calls through Python against the same calls through Rust, and print JSON Lines.

    cargo build --release -p aserdex-python --example rust_calls
    python tools/python/overhead.py INDEX target/release/examples/rust_calls

The installed package and the example must be of one profile. The two sides take turns, and each
figure is the fastest round, which other work on the machine disturbs least.
"""

import argparse
import json
import random
import subprocess
from collections.abc import Callable, Iterator
from time import perf_counter
from typing import IO

import aserdex

LIMIT = 10
BATCH = 100_000
# Short enough to fit between two interruptions by the scheduler.
ROUND_SECONDS = 0.001

Case = tuple[str, list[str], Callable[[], int]]


def cases(index: aserdex.Index) -> Iterator[Case]:
    """Each call's name, its arguments, and the call, on terms that any corpus gives."""
    words = [term for term in index.vectors.terms[:5000] if term.isalpha()]
    subjects = (word for word in words[len(words) // 4 :] if len(index.svo(word)) >= LIMIT)
    word = next(subjects, words[0])
    other = index.domain(word, limit=2)[-1]["term"]
    both = f"{word} {other}"
    request = f'pattern {{ S[lemma="{word}"]; V -[nsubj]-> S }}'
    draw = random.Random(0)
    batch = [" ".join(draw.sample(words, 2)) for _ in range(BATCH)]
    yield "find count", [both], lambda: index.find(both, count=True)
    yield "similarity", [word, other], lambda: int(index.similarity(word, other) is not None)
    yield "search count", [request], lambda: index.search(request, count=True)
    yield "find", [word], lambda: len(index.find(word, limit=LIMIT))
    yield "svo", [word], lambda: len(index.svo(word, limit=LIMIT))
    yield "god", [word], lambda: len(index.god(word, limit=LIMIT))
    yield "find batch", batch, lambda: sum(index.find(queries=batch, count=True))


def timed(call: Callable[[], int], repeats: int) -> tuple[int, float]:
    result, started = call(), perf_counter()
    for _ in range(repeats):
        call()
    return result, (perf_counter() - started) / repeats


def compare(case: Case, to_rust: IO[str], from_rust: IO[str], rounds: int) -> dict[str, object]:
    name, arguments, call = case
    repeats = max(1, round(ROUND_SECONDS / timed(call, 1)[1]))
    python = rust = float("inf")
    for _ in range(rounds if len(arguments) < BATCH else 1 + rounds // 25):
        print(json.dumps([name, arguments, repeats]), file=to_rust, flush=True)
        expected, theirs = json.loads(from_rust.readline())
        result, ours = timed(call, repeats)
        if result != expected:
            raise SystemExit(f"{name}: Python gives {result}, and Rust {expected}")
        python, rust = min(python, ours), min(rust, theirs)
    times = {"rust_us": rust, "python_us": python, "extra_us": python - rust}
    figures = {key: round(seconds * 1e6, 1) for key, seconds in times.items()}
    return {"call": name, "result": result, **figures, "ratio": round(python / rust, 2)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("index")
    parser.add_argument("rust_calls", help="the built example")
    parser.add_argument("--rounds", type=int, default=200)
    arguments = parser.parse_args()
    command = [arguments.rust_calls, arguments.index]
    with subprocess.Popen(
        command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
    ) as rust:
        assert rust.stdin and rust.stdout
        for case in cases(aserdex.Index(arguments.index)):
            print(json.dumps(compare(case, rust.stdin, rust.stdout, arguments.rounds)), flush=True)


if __name__ == "__main__":
    main()
