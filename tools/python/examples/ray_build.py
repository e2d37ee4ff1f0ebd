"""Parse and index shards of a corpus on Ray, and merge them into one index.

    python ray_build.py /shared/texts -o /shared/corpus.idx --address auto

Every node needs aserdex, spaCy and the model, and must see the files and the folder of the index
under the same paths. The result equals that of one `python -m aserdex.parse | aserdex build`.
After a failure, the same command goes on with the shards that are missing.
"""

import argparse
import hashlib
import shutil
from collections.abc import Iterator
from pathlib import Path

import ray

import aserdex
from aserdex import parse


def shards(files: list[Path], size: int) -> Iterator[list[Path]]:
    """Runs of about `size` bytes. A merge keeps their order, and so the order of the files."""
    shard, filled = [], 0
    for file in files:
        shard.append(file)
        filled += file.stat().st_size
        if filled >= size:
            yield shard
            shard, filled = [], 0
    if shard:
        yield shard


def name_of(shard: list[Path], model: str) -> str:
    """Changes with the files and the model, so that no stale shard is taken for finished."""
    state = [(str(file), file.stat().st_size, file.stat().st_mtime_ns) for file in shard]
    return hashlib.sha256(repr((state, model)).encode()).hexdigest()[:16]


def build_shard(files: list[Path], base: Path, model: str, directory: Path) -> Path | None:
    """The shard's directory, or None if its files, whose paths start at `base`, hold no text."""
    try:
        # A build commits whole or not at all, so a shard that opens is finished.
        return aserdex.Index(directory).path
    except aserdex.NoIndexError:
        texts = [each for file in files for each in parse.passages(base / file, name=str(file))]
    if not texts:
        return None
    documents = parse.load(model).pipe(texts, as_tuples=True, batch_size=parse.PASSAGES_A_BATCH)
    # The merge fits the domain model, on the whole corpus.
    return aserdex.build(documents, directory, no_domains=True, threads=1, memory="1G").path


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("files", nargs="+", type=Path, help="text files, or folders of .txt files")
    parser.add_argument("-o", "--output", required=True, type=Path, metavar="INDEX")
    parser.add_argument("--model", default=parse.DEFAULT_MODEL)
    parser.add_argument("--shard-bytes", type=int, default=20_000_000, metavar="N")
    parser.add_argument("--force", action="store_true", help="replace the index that is there")
    parser.add_argument("--address", default="local", help="a Ray cluster [start one here]")
    parser.add_argument("--workers", type=int, metavar="N", help="of a local cluster [one a core]")
    arguments = parser.parse_args()
    if arguments.output.exists() and not arguments.force:
        parser.error(f"{arguments.output} is there. Pass --force to replace it")

    files = parse.files(arguments.files)
    folder = arguments.output.absolute().with_name(f"{arguments.output.name}.shards")
    folder.mkdir(parents=True, exist_ok=True)
    ray.init(arguments.address, num_cpus=arguments.workers, include_dashboard=False)
    task = ray.remote(build_shard)
    tasks = [
        task.remote(shard, Path.cwd(), arguments.model, folder / name_of(shard, arguments.model))
        for shard in shards(files, arguments.shard_bytes)
    ]
    index = aserdex.build(filter(None, ray.get(tasks)), arguments.output, force=arguments.force)
    shutil.rmtree(folder)
    print(f"{index.path}: {index.info()['sentences']} sentences from {len(tasks)} shards")


if __name__ == "__main__":
    main()
