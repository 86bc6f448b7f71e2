#!/usr/bin/env python3
"""reports.py UCT_CTS CROWD_PLUGIN [CASES]: time and memory at ten times the cases.

Qualifies a crowd of CASES cases, and one of ten times as many. On both folders
it then runs `report`, `compare` and `verify` in turns, and keeps the least
processor time of each.
"""

import os
import re
import subprocess
import sys
import tempfile
import time
from pathlib import Path

USUAL_CASES = 3000
TURNS = 5


def processor_seconds(command: list[str]) -> float:
    child = subprocess.Popen(command, stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(child.pid, 0)
    child.returncode = os.waitstatus_to_exitcode(status)
    if child.returncode != 0:
        sys.exit(f"{' '.join(command)} failed")
    return usage.ru_utime + usage.ru_stime


def peak_mib(command: list[str], cases: int) -> float:
    """Of the runner alone: wait4() would tell that of its largest rank instead."""
    environment = {**os.environ, "CROWD": str(cases)}
    child = subprocess.Popen(command, stdout=subprocess.DEVNULL, env=environment)
    peak = 0
    while child.poll() is None:
        if found := re.search(r"VmHWM:\s*(\d+)", Path(f"/proc/{child.pid}/status").read_text()):
            peak = int(found[1])
        time.sleep(0.005)
    if child.returncode != 0:
        sys.exit(f"{' '.join(command)} failed")
    return peak / 1024


def main(uct_cts: str, plugin: str, usual: str = str(USUAL_CASES)) -> None:
    sizes = (int(usual), 10 * int(usual))
    figures: dict[str, dict[int, float]] = {"qualify, MiB": {}}
    with tempfile.TemporaryDirectory() as scratch:
        waivers = Path(scratch, "waivers.csv")
        waivers.write_text("CROWD-01,On purpose\n")
        for cases in sizes:
            folder = f"{scratch}/{cases}"
            rows = (f"crowd/member/{i + 1},kind=iface\n" for i in range(cases))
            Path(f"{folder}.csv").write_text("".join(rows))
            options = ["--plugin", plugin, "--list", f"{folder}.csv", "--waivers", str(waivers)]
            qualify = [uct_cts, "qualify", "--tl=self", "--output", folder, *options]
            figures["qualify, MiB"][cases] = peak_mib(qualify, cases)

        for cases in sizes * TURNS:
            folder = f"{scratch}/{cases}"
            for command in (
                ["report", folder],
                ["compare", folder, folder],
                ["verify", folder, "--list", f"{folder}.csv"],
            ):
                seconds = processor_seconds([uct_cts, *command])
                best = figures.setdefault(f"{command[0]}, s", {})
                best[cases] = min(seconds, best.get(cases, seconds))

    print(f"{'cases':14}{sizes[0]:9}{sizes[1]:9}    ratio")
    for name, by_size in figures.items():
        small, large = by_size.values()
        print(f"{name:14}{small:9.3f}{large:9.3f}{large / small:9.1f}")


if __name__ == "__main__":
    main(*sys.argv[1:])
