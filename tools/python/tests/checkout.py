"""What tests take from the checkout: the sample, the command, and the manual's examples."""

import json
import re
import subprocess
import sys
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[3]
CORPUS = ROOT / "fixtures/demo/corpus.conllu"
SEEDS = ROOT / "fixtures/demo/seeds.tsv"


def command(*arguments: object, given: str = "") -> str:
    line = [sys.executable, "-m", "aserdex", *map(str, arguments)]
    return subprocess.run(line, input=given, stdout=subprocess.PIPE, text=True, check=True).stdout


def printed(*arguments: object, given: str = "") -> list[dict[str, Any]]:
    """The records that the command prints."""
    lines = command(*arguments, "--format", "jsonl", given=given).splitlines()
    return [json.loads(line) for line in lines]


def examples(page: str) -> list[tuple[str, str]]:
    """The language and the code of each `sh` and `python` block of a page in docs/."""
    text = (ROOT / "docs" / page).read_text(encoding="utf-8")
    return re.findall(r"^```(sh|python)\n(.*?)^```", text, re.MULTILINE | re.DOTALL)
