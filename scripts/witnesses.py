"""Builds the reproducer of each known defect against UCX alone, and runs it.

It must fail on a UCX for which the defect is listed, and pass on any other. Each
bug of a host transport must have one.
"""

from __future__ import annotations

import argparse
import fnmatch
import json
import os
import re
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

HOST_TRANSPORTS = ("self", "posix", "cma", "sysv", "tcp")
JOBS = 4 * len(os.sched_getaffinity(0))  # Most of them wait


def output(*command: str | Path) -> str:
    return subprocess.check_output(command, text=True)


def attempt(*command: str | Path) -> subprocess.CompletedProcess[str]:
    return subprocess.run(
        command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, errors="replace", check=False
    )


def listed(program: Path, *options: str) -> set[str]:
    lines = output(program, "defects", *options).splitlines()
    return {line.split()[1] for line in lines if line.startswith("## ")}


def catalog(program: Path, folder: Path) -> dict[str, Any]:
    output(program, "run", "--tl=self", "--filter=*/iface/attributes", f"--output={folder}")
    return dict(json.loads((folder / "results.json").read_text())["defects"])


def ucx_flags(build: Path) -> list[str]:
    options = json.loads(output("meson", "introspect", "--buildoptions", build))
    (path,) = [option["value"] for option in options if option["name"] == "pkg_config_path"]
    query = ["env", f"PKG_CONFIG_PATH={':'.join(path)}", "pkg-config", "ucx"]
    lib = output(*query, "--variable=libdir").strip()
    return [*output(*query, "--cflags").split(), f"-L{lib}", f"-Wl,-rpath,{lib}"]


def lacks_assertion(folder: Path, flags: list[str]) -> bool:
    """Some defects show only as an assertion, which a release build leaves out."""
    sources = "".join(path.read_text() for path in folder.glob("reproducer.*"))
    needed = re.search(r'NEEDS_ASSERTION +"(.*)"', sources)
    (library,) = [Path(flag[2:], "libuct.so") for flag in flags if flag.startswith("-L")]
    return needed is not None and needed[1].encode() not in library.read_bytes()


def judge(program: Path, flags: list[str], folder: Path, is_listed: bool) -> str:
    """Gives what is wrong, or nothing."""
    output(program, "reproduce", folder.name, "--runs=0", f"--output={folder}")
    source, binary = folder / "reproducer.c", folder / "reproducer"
    if not source.exists():
        return "has no reproducer"
    libraries = ["-lucp", "-luct", "-lucs", "-ldl", "-lpthread"]
    done = attempt("cc", "-rdynamic", source, "-o", binary, *flags, *libraries)
    if done.returncode != 0:
        return f"does not build\n{done.stdout[:300]}"
    if lacks_assertion(folder, flags):
        print(f"{folder.name} was only built: it needs a UCX with assertions", flush=True)
        return ""
    done = attempt(binary)
    said = [line for line in done.stdout.splitlines() if line.startswith(("rank ", "a rank", "the "))]
    if done.returncode != int(is_listed):
        state = "listed" if is_listed else "mended"
        return f"exits with {done.returncode}, though it is {state}: {' '.join(said)}"
    return ""


def main() -> int:
    parser = argparse.ArgumentParser(prog="./dev witnesses", description=__doc__)
    parser.add_argument("globs", nargs="*", metavar="GLOB", help="only these defects")
    parser.add_argument("--skip", action="append", default=[], metavar="ID")
    parser.add_argument("--build", type=Path, required=True, help=argparse.SUPPRESS)
    arguments = parser.parse_args()
    program, flags = arguments.build / "uct-cts", ucx_flags(arguments.build)
    installed = listed(program, "--installed")
    on_host = set().union(*(listed(program, f"--tl={name}") for name in HOST_TRANSPORTS))

    with tempfile.TemporaryDirectory() as scratch, ThreadPoolExecutor(JOBS) as pool:
        bugs = [
            name
            for name, defect in sorted(catalog(program, Path(scratch)).items())
            if defect["kind"] == "bug" and name in on_host and name not in arguments.skip
            if any(fnmatch.fnmatch(name, glob) for glob in arguments.globs or ["*"])
        ]
        flaws = list(
            pool.map(lambda name: judge(program, flags, Path(scratch, name), name in installed), bugs)
        )
    for name, flaw in zip(bugs, flaws):
        if flaw:
            print(f"WRONG {name} {flaw}")
    shown = len(installed.intersection(bugs))
    print(f"{flaws.count('')} of {len(bugs)} reproducers are as expected; {shown} are listed for this UCX")
    return 1 if any(flaws) or not bugs else 0


if __name__ == "__main__":
    sys.exit(main())
