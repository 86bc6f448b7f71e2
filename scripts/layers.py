#!/usr/bin/env python3
"""Checks that each folder of framework/ and tool/ uses only those before it,
and that each variable of a case is reset between jobs.

Usage: layers.py BUILD. The includes come from ninja's record of what the compiler
read, and the calls from the symbols of the objects, so the build must be current.
"""

import json
import os
import re
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]

# Folders joined by a comma are on one level, and may not use each other.
ORDER = {
    "framework": "util model testbed rank entity traffic workload harness",
    "tool": "results report hosts runner perf,explore,doctor qualify,reproduce cli",
}
LEVELS = {
    f"{top}/{folder}": level
    for top, order in ORDER.items()
    for level, folders in enumerate(order.split())
    for folder in folders.split(",")
}
OPEN_TO_TOOL = (
    "framework/util/",
    "framework/model/",
    "framework/testbed/",
    "framework/entity/memory/kinds.h",
    "framework/workload/channel/forms.h",
    "framework/workload/perf/catalog.h",
)


def folder(path: str) -> str:
    return "/".join(path.split("/")[:2])


def goes_up(user: str, used: str) -> bool:
    own, other = folder(user), folder(used)
    if own == other or other not in LEVELS:
        return False
    if own.split("/")[0] != other.split("/")[0]:
        return own.startswith("framework/")
    return LEVELS[other] >= LEVELS[own]


def may_include(source: str, header: str) -> bool:
    if source.startswith("framework/util/") and "/uct/api/" in header:
        return False
    if source.startswith("tool/") and header.startswith("framework/"):
        return folder(header) not in LEVELS or header.startswith(OPEN_TO_TOOL)
    return not goes_up(source, header)


def lines(build: Path, *command: str) -> list[str]:
    return subprocess.check_output(command, cwd=build, text=True).splitlines()


def violations(build: Path) -> Iterator[str]:
    def from_root(path: str) -> str:
        return os.path.relpath(build / path, ROOT)

    commands = json.loads((build / "compile_commands.json").read_text())
    sources = {command["output"]: from_root(command["file"]) for command in commands}
    sources = {output: source for output, source in sources.items() if folder(source) in LEVELS}

    source = ""
    for line in lines(build, "ninja", "-t", "deps", *sources):
        if line and not line.startswith(" "):
            source = sources[line.split(": ")[0]]
        elif line and not may_include(source, from_root(line.strip())):
            yield f"{source} includes {from_root(line.strip())}"

    # Each line is "OBJECT: SYMBOL TYPE ...", and type U is a use.
    listing = lines(build, "nm", "--print-file-name", "--portability", "--extern-only", *sources)
    symbols = [(sources[o[:-1]], name, kind) for o, name, kind, *_ in map(str.split, listing)]
    definers = {name: source for source, name, kind in symbols if kind != "U"}
    for source, name, kind in symbols:
        if kind == "U" and goes_up(source, definers.get(name, "")):
            yield f"{source} uses {name} of {definers[name]}"


def unmarked_variables(build: Path) -> Iterator[str]:
    """The variables of cases that a warm process would not reset."""
    commands = json.loads((build / "compile_commands.json").read_text())
    objects = [one["output"] for one in commands if one["output"].startswith("libsuite.a.p/")]
    for line in lines(build, "objdump", "--syms", *objects):
        found = re.search(r" O \.(bss|data|data\.rel|data\.rel\.local)\s.* (\S+)$", line)
        if found and not found[2].startswith(("cts_case_", "__")):
            yield f"the variable {found[2]} of a case must be const or CTS_PER_JOB"


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    BUILD = Path(sys.argv[1]).resolve()
    sys.exit("\n".join(sorted({*violations(BUILD), *unmarked_variables(BUILD)})) or 0)
