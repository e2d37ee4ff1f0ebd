"""Threads, Ctrl-C, pickles and worker processes."""

import multiprocessing
import os
import pickle
import signal
import threading
from collections.abc import Callable
from pathlib import Path

import pytest
from checkout import CORPUS, SEEDS

import aserdex

CLAUSE = "a sharp knife cuts an onion cleanly"
# A worker that hangs fails its test after this many seconds.
PATIENCE = 180

pytestmark = pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning")


def every_call(index: aserdex.Index, model: aserdex.Model) -> list[object]:
    request = 'pattern { V[lemma=re"e.*"]; V -[obj]-> O }'
    tuples = index.mine(model=model, head="bee", min_score=0, evidence=1)
    return [
        index.info(),
        index.verify(),
        index.find("bee", draw=True),
        index.find(queries=["bee", "lava"] * 50, count=True),
        index.search(request),
        index.search(request, group_by="O.lemma"),
        index.eventuality("knife onion", partial=True),
        index.related(CLAUSE),
        index.export(limit=5),
        index.svo(evidence=1, limit=5),
        index.god("volcano", evidence=1).svg,
        index.god(queries=["bee", "lava"]),
        index.domain("bee"),
        index.similarity("bee", "honey"),
        index.vectors.to_numpy().tobytes(),
        index.learn(SEEDS, method="paper").patterns,
        tuples,
        aserdex.lookup(tuples, "bees make honey"),
        aserdex.evaluate(tuples, SEEDS),
        aserdex.extract(CORPUS, limit=5),
    ]


@pytest.mark.parametrize("method", ["fork", "spawn"])
def test_workers_take_pickles(index: aserdex.Index, model: aserdex.Model, method: str) -> None:
    expected = every_call(index, model)
    with multiprocessing.get_context(method).Pool(1) as pool:
        assert pool.apply_async(every_call, (index, model)).get(PATIENCE) == expected


def in_fork(check: Callable[[], bool]) -> bool:
    child = os.fork()
    if child == 0:
        passed = False
        try:
            signal.alarm(PATIENCE)
            passed = check()
        finally:
            os._exit(0 if passed else 1)
    return os.waitpid(child, 0)[1] == 0


def test_an_inherited_index_works_two_forks_down(
    index: aserdex.Index, model: aserdex.Model, folder: Path
) -> None:
    expected = every_call(index, model)

    def agrees() -> bool:
        built = aserdex.build(index, f"{os.getpid()}.idx")
        return every_call(index, model) == expected and built.god("bee") == index.god("bee")

    assert in_fork(lambda: agrees() and in_fork(agrees))


def test_pickles_hold_paths(index: aserdex.Index) -> None:
    assert len(pickle.dumps(index)) < len(str(index.path)) + 60
    assert pickle.loads(pickle.dumps(index.vectors)).shape == index.vectors.shape
    with pytest.raises(TypeError, match="output="):
        pickle.dumps(index.learn(SEEDS, method="paper"))


@pytest.mark.parametrize(
    "call",
    [
        lambda _: aserdex.build([CORPUS] * 2_000, "new.idx"),
        lambda index: index.god(queries=["volcano"] * 300_000, count=True, threshold=-1),
        lambda index: index.search("pattern { A << B; C[]; D[] }", limit=10**7),
    ],
)
def test_ctrl_c_stops_a_long_call(
    index: aserdex.Index, folder: Path, call: Callable[[aserdex.Index], object]
) -> None:
    # The timer's thread runs only if the call has released the GIL.
    timer = threading.Timer(0.3, os.kill, (os.getpid(), signal.SIGINT))
    before, started = signal.signal(signal.SIGINT, signal.default_int_handler), os.times()
    try:
        with pytest.raises(KeyboardInterrupt):
            timer.start()
            call(index)
    finally:
        timer.cancel()
        signal.signal(signal.SIGINT, before)
    assert os.times().user - started.user < 2 + (os.cpu_count() or 1)
    assert list(folder.iterdir()) == []
    assert index.search("pattern { V -[obj]-> O }", count=True) > 0
