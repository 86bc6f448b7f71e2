#!/usr/bin/env python3
"""freeze_list.py NEWEST OLDEST: prints a case list for `uct-cts qualify`.

The arguments are builds of the command for the newest and the oldest UCX. They
tell the cases and their needs. The reasons for which a case's own code may skip
it are found in the sources.
"""

import csv
import json
import re
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[1]
NOT_BUILT = "(not built for this UCX)"
NO_SETTING = "lacks the configuration key *"

TEXT = r'(?:"(?:[^"\\\n]|\\.)*"\s*)+'
FUNCTION = re.compile(r"^(\w[^\n;{}=]*?)?\b(\w+)\([^;{}]*\)\n\{\n(.*?)^\}", re.M | re.S)
SKIP = re.compile(rf"\bcts_skip\(\s*({TEXT})")


@dataclass
class Function:
    file: Path
    is_static: bool
    body: str


def read_functions() -> dict[str, list[Function]]:
    functions: dict[str, list[Function]] = {}
    for folder in ("framework", "tool", "tests", "transports"):
        for file in sorted((ROOT / folder).rglob("*.[ch]")):
            for kind, name, body in FUNCTION.findall(file.read_text()):
                is_static = kind.startswith("static") and file.suffix == ".c"
                functions.setdefault(name, []).append(Function(file, is_static, body))
    return functions


FUNCTIONS = read_functions()


def resolve(name: str, file: Path) -> list[Function]:
    own = [f for f in FUNCTIONS.get(name, []) if f.file == file]
    return own or [f for f in FUNCTIONS.get(name, []) if not f.is_static]


def glob_of(literals: str) -> str:
    text = "".join(re.findall(r'"((?:[^"\\]|\\.)*)"', literals))
    return re.sub(r"%[-#0-9.]*[hjlz]*[a-z]", "*", re.sub(r"([*?[])", r"\\\1", text))


def skips_within_reach(code: str, file: Path, seen: set[int]) -> set[str]:
    """The reasons of each cts_skip() in the code, and in all that it names."""
    reasons = set(map(glob_of, SKIP.findall(code)))
    for name in set(re.findall(r"\w+", re.sub(TEXT, "", code))):
        for function in resolve(name, file):
            if id(function) not in seen:
                seen.add(id(function))
                reasons |= skips_within_reach(function.body, function.file, seen)
    return reasons


def unmet_reasons(descriptor: str, file: Path) -> set[str]:
    """What the case's `unmet` returns; any reason, unless all are literals."""
    named = re.search(r"\.unmet\s*=\s*(\w+)", descriptor)
    code = "".join(f.body for f in resolve(named[1], file)) if named else "return x;"
    returns = re.findall(r"return (.*?);", re.sub(rf"{TEXT}|NULL", "S", code), re.S)
    if returns and all(re.fullmatch(r"([^?]*\?\s*S\s*:)*\s*S", r) for r in returns):
        return set(map(glob_of, re.findall(TEXT, code)))
    return {"*"}


def reasons_of(row: dict[str, Any]) -> set[str]:
    file = ROOT / re.sub(r"^.*?\b(?=(framework|tool|tests|transports)/)", "", row["file"])
    source = file.read_text()
    written = re.search(rf"^CTS_CASE\({row['name'].split('/')[1]},.*?\);$", source, re.M | re.S)
    descriptor = written[0] if written else source  # A macro may have made it.
    return (
        skips_within_reach(descriptor, file, set())
        | (unmet_reasons(written[0] if written else "", file) if row["unmet"] else set())
        | ({NO_SETTING} if row["config"] else set())
    )


def draft(command: str) -> list[dict[str, Any]]:
    done = subprocess.run([command, "draft_list"], check=True, stdout=subprocess.PIPE)
    return [json.loads(line) for line in done.stdout.splitlines()]


def main(newest: str, oldest: str) -> None:
    rows, old = draft(newest), {row["name"] for row in draft(oldest)}
    skips: dict[str, set[str]] = {}
    for row in rows:
        case = "/".join(row["name"].split("/")[:2])
        if case not in skips:
            skips[case] = reasons_of(row) if "file" in row else set()
        if row["name"] not in old:
            skips[case].add(NOT_BUILT)

    print("# A case list of `uct-cts qualify`, from ./dev freeze. Once released, it never changes.")
    out = csv.writer(sys.stdout, lineterminator="\n")
    out.writerows(sorted((row["name"], row["needs"]) for row in rows))
    out.writerows(sorted((f"skip {case}", why) for case in skips for why in skips[case]))


if __name__ == "__main__":
    main(*sys.argv[1:])
