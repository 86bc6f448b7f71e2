"""Shows how the cost of an all-to-all case grows from 3 ranks to 32.

In collective/many_ranks each rank has a block of the same size for each other, so
both connections and bytes grow as ranks * (ranks - 1).
"""

from __future__ import annotations

import argparse
import json
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import NamedTuple

CASES = ["posix/am", "posix/put", "cma/get", "tcp/am"]
RANKS = [3, 8, 16, 32]
ROUNDS = 3


class Cost(NamedTuple):
    seconds: float
    cpu_seconds: float
    mib: float


def run(command: Path, case: str, ranks: int) -> Cost:
    """Memory is the largest process's peak times the ranks, which overstates it."""
    transport, carrier = case.split("/")
    with tempfile.TemporaryDirectory() as folder:
        # A child of Python would start with Python's peak.
        timer = ["time", "--format=%U %S %M", f"--output={folder}/time"]
        done = subprocess.run(
            [*timer, str(command), "run", f"--tl={transport}", f"--ranks={ranks}"]
            + [f"--output={folder}/run", f"--filter=*/collective/many_ranks/{carrier}"],
            stdout=subprocess.DEVNULL,
            check=False,
        )
        if done.returncode != 0:
            sys.exit(f"{case} did not pass on {ranks} ranks")
        results = json.loads(Path(folder, "run", "results.json").read_text(encoding="utf-8"))
        user, system, kib = map(float, Path(folder, "time").read_text(encoding="utf-8").split())
    return Cost(results["cases"][0]["seconds"], user + system, kib * ranks / 1024)


def main() -> int:
    parser = argparse.ArgumentParser(prog="./dev bench scaling", description=__doc__)
    parser.add_argument("command", type=Path, help=argparse.SUPPRESS)
    command = parser.parse_args().command
    links = {ranks: ranks * (ranks - 1) for ranks in RANKS}
    good = True

    print(f"{'case':10} ranks connections", *(f"{name:>17}" for name in Cost._fields))
    for case in CASES:
        rounds = [{ranks: run(command, case, ranks) for ranks in RANKS} for _ in range(ROUNDS)]
        costs = {
            ranks: [statistics.median(column) for column in zip(*(one[ranks] for one in rounds))]
            for ranks in RANKS
        }
        for ranks, cost in costs.items():
            growths = [value / least for value, least in zip(cost, costs[RANKS[0]])]
            allowed = links[ranks] / links[RANKS[0]]
            good &= max(growths) <= allowed
            print(
                f"{case:10} {ranks:5} {links[ranks]:4} x{allowed:<5.1f}",
                *(f"{value:10.3f} x{growth:<5.1f}" for value, growth in zip(cost, growths)),
            )
    print(f"Time and memory grow {'no faster' if good else 'FASTER'} than the connections.")
    return 0 if good else 1


if __name__ == "__main__":
    sys.exit(main())
