"""Parse plain text with spaCy, and write CoNLL-U for `aserdex build -`."""

import argparse
import gzip
import os
import shutil
import signal
import sys
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import ExitStack
from itertools import groupby
from pathlib import Path
from typing import TYPE_CHECKING, Literal

from ._conllu import conllu
from ._errors import Error, InputError, UsageError

if TYPE_CHECKING:
    from spacy.language import Language

Unit = Literal["file", "paragraph", "line"]

DEFAULT_MODEL = "en_core_web_sm"
# spaCy's memory grows with the characters in a batch, so both factors are bounded.
LONGEST_PASSAGE = 10_000
PASSAGES_A_BATCH = 32


def load(model: str = DEFAULT_MODEL) -> "Language":
    """A spaCy model, by its name or its folder, without the entity recogniser."""
    try:
        import spacy
    except ModuleNotFoundError as error:
        raise UsageError(f"parsing needs spaCy ({error}). Run: pip install spacy") from error
    try:
        return spacy.load(model, exclude=["ner"])
    except OSError as error:
        raise UsageError(
            f"spaCy has no model `{model}`. Run: python -m spacy download {model}"
        ) from error


def files(paths: Iterable[str | os.PathLike[str]]) -> list[Path]:
    """The paths, each folder replaced by the .txt and .txt.gz files under it, sorted by name."""
    found = []
    for path in map(Path, paths):
        if not path.is_dir():
            found.append(path)
        elif within := sorted([*path.rglob("[!.]*.txt"), *path.rglob("[!.]*.txt.gz")]):
            found += within
        else:
            raise InputError(f"{path}: this folder has no .txt file", str(path))
    return found


def passages(
    path: Path, documents: Unit = "file", encoding: str = "utf-8-sig", name: str | None = None
) -> Iterator[tuple[str, str]]:
    """The paragraphs of a file, each with the name of its document, for `nlp.pipe(as_tuples=True)`.

    A blank line ends a paragraph, and other line breaks are spaces. Unless a document is the whole
    file, its name ends in the number of its first line.
    """
    name = name or str(path)
    lines = enumerate(_lines(path, encoding, name), 1)
    runs = groupby(lines, lambda line: line[1] and (documents != "line" or line[0]))
    for has_text, run in runs:
        document, text = None, ""
        for number, line in run if has_text else ():
            document = document or (name if documents == "file" else f"{name}:{number}")
            *full, text = _cut(f"{text} {line}".lstrip())
            yield from ((passage, document) for passage in full)
        if document:
            yield text, document


def _lines(path: Path, encoding: str, name: str) -> Iterator[str]:
    opener = gzip.open if path.suffix == ".gz" else open
    try:
        with opener(path, "rt", encoding=encoding) as file:
            for number, line in enumerate(file, 1):
                if "\0" in line:
                    cause = "this is not plain text. If it is UTF-16, pass --encoding utf-16"
                    raise InputError(f"{name}:{number}: {cause}", name, number)
                yield " ".join(line.split())
    except UnicodeError as error:
        cause = f"this is not {encoding.removesuffix('-sig')} text. Pass its --encoding"
        raise InputError(f"{name}: {cause}", name) from error
    except (EOFError, gzip.BadGzipFile) as error:
        raise InputError(f"{name}: {error}. Copy the file again", name) from error


def _cut(text: str) -> Iterator[str]:
    """Pieces of at most LONGEST_PASSAGE, which end with a sentence or a word where they can."""
    start = 0
    while len(text) - start > LONGEST_PASSAGE:
        limit = start + LONGEST_PASSAGE
        stop = max(text.rfind(mark, start, limit) for mark in (". ", "? ", "! ", "。"))
        end = stop + 1 or text.rfind(" ", start + 1, limit) + 1 or limit
        yield text[start:end].strip()
        start = end
    yield text[start:].strip()


def _arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        prog="python -m aserdex.parse",
        description=__doc__,
        epilog="Example:\n  python -m aserdex.parse texts/ | aserdex build - -o corpus.idx",
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    add = parser.add_argument
    add("files", nargs="+", metavar="FILE", help="text files (plain or .gz), folders of .txt, or -")
    add("-m", "--model", default=DEFAULT_MODEL, help="a spaCy model or its folder [%(default)s]")
    add(
        "--documents",
        choices=["file", "paragraph", "line"],
        default="file",
        help="what one document is [%(default)s]",
    )
    add("--encoding", default="utf-8-sig", help="of the files [UTF-8]")
    add("--processes", type=int, default=1, metavar="N", help="parsers to run; -1: one a core [1]")
    arguments = parser.parse_args()
    if arguments.processes < 1 and arguments.processes != -1:
        parser.error("--processes is a number from 1, or -1")
    return arguments


def _write(arguments: argparse.Namespace, sources: list[tuple[Path, str]]) -> None:
    def texts() -> Iterator[tuple[str, str]]:
        for path, name in sources:
            yield from passages(path, arguments.documents, arguments.encoding, name)

    # The reader of a pipe cannot tell an error from the end, so faults are found before any output.
    total, done = sum(len(text) for text, _ in texts()), 0
    if not total:
        raise UsageError("the files hold no text")
    parsed = load(arguments.model).pipe(
        texts(), as_tuples=True, batch_size=PASSAGES_A_BATCH, n_process=arguments.processes
    )
    # A terminal at the other end of the pipe has the bar of `aserdex build`.
    shows_progress = sys.stderr.isatty() and sys.stdout.seekable() and not sys.stdout.isatty()
    for text, (passage, _) in zip(conllu(parsed), texts(), strict=True):
        sys.stdout.buffer.write(text.encode())
        done += len(passage)
        if shows_progress:
            print(f"\rparsing {done / total:4.0%}", end="\n" * (done == total), file=sys.stderr)
    sys.stdout.buffer.flush()


def _source(path: Path, cleanup: ExitStack) -> tuple[Path, str]:
    """A file that can be read twice, and its name. What comes through a pipe is copied."""
    if path.is_file():
        return path, str(path)
    is_stdin = str(path) == "-"
    copy = cleanup.enter_context(tempfile.NamedTemporaryFile())  # noqa: SIM115
    with open(0 if is_stdin else path, "rb", closefd=not is_stdin) as pipe:
        shutil.copyfileobj(pipe, copy)
    copy.flush()
    return Path(copy.name), "stdin" if is_stdin else str(path)


def main() -> int:
    arguments = _arguments()
    try:
        with ExitStack() as cleanup:
            _write(arguments, [_source(path, cleanup) for path in files(arguments.files)])
    except BrokenPipeError:
        # Else Python fails once more, as it flushes on its way out.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except KeyboardInterrupt:
        return 128 + signal.SIGINT
    except (Error, OSError, LookupError) as error:
        print(f"error: {error}", file=sys.stderr)
        return 1
    return 0


if __name__ == "__main__":
    sys.exit(main())
