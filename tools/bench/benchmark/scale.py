"""Every command on a synthetic corpus of any size. All that it writes is removed afterwards."""

import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

from .bench import Bench, Row
from .commands import measured, on_index
from .measure import megabytes, run, size, words


def rows(bench: Bench) -> Iterator[Row]:
    options = bench.options
    generate = [bench.programs.driver, "generate", bench.index, *options.scale]
    with tempfile.TemporaryDirectory(dir=bench.work) as folder:
        index, database = Path(folder, "synthetic.idx"), Path(folder, "synthetic.db")
        names: dict[str, object] = {"INDEX": index, "DATABASE": database}
        if options.database:
            run(*generate, "--database", database)
            row = measured(bench, f"build DATABASE -o INDEX --memory {options.memory}", names)
            database.unlink()
        else:
            with subprocess.Popen(words(generate), stdout=subprocess.PIPE) as stream:
                row = measured(
                    bench, f"build - -o INDEX --memory {options.memory}", names, stream.stdout
                )
        counts = [bench.info(index)[kind] for kind in ["eventualities", "pairs"]]
        if counts != options.scale:
            sys.exit(
                f"{options.scale} eventualities and pairs were generated, and {counts} indexed"
            )
        yield {**row, "command": f"{row['command']}, which writes {megabytes(size(index))}"}
        yield from on_index(bench, index, options.memory)
