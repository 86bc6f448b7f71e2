"""Sets `uct-cts perf` beside ucx_perftest, with the same operation, loops and CPUs.

Each test runs in short rounds, the two programs going first in turn. Its ratio is
the median of the rounds' ratios. ucx_perftest listens on every address, so run
this in a network namespace of its own, as `./dev bench` does.
"""

from __future__ import annotations

import argparse
import csv
import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

MAX_LATENCY_RATIO = 1.05
MIN_BANDWIDTH_RATIO = 0.95
ROUND_SECONDS = 0.04
TIMEOUT = 60
LARGE = 1 << 20


@dataclass
class Test:
    transport: str
    name: str
    form: str
    size: int
    loops: int = 0
    ours: list[float] = field(default_factory=list)  # Microseconds a message
    theirs: list[float] = field(default_factory=list)

    def device(self) -> str:
        return {"host": "lo" if self.transport == "tcp" else "memory", "cuda": "cuda"}[self.memory()]

    def memory(self) -> str:
        return "cuda" if self.transport.startswith("cuda") else "host"

    def window(self) -> int:
        """ucx_perftest's default is 1 in older releases and 32 in newer ones."""
        return 1 if self.memory() == "host" else 32

    def is_latency(self) -> bool:
        return self.name.endswith("_lat") or self.size == 8 and self.name in ("get", "fadd")

    def shown(self, microseconds: float) -> float:
        return microseconds if self.is_latency() else self.size / microseconds / 1e3

    def ratio(self) -> float:
        pairs = zip(self.ours, self.theirs)
        return statistics.median(self.shown(ours) / self.shown(theirs) for ours, theirs in pairs)

    def is_good(self) -> bool:
        if self.is_latency():
            return self.ratio() <= MAX_LATENCY_RATIO
        return self.ratio() >= MIN_BANDWIDTH_RATIO


def all_tests(cuda: bool) -> list[Test]:
    on_gpu = {"put_bw": [("zcopy", LARGE), ("zcopy", 64 * LARGE)]}
    on_host = {
        "posix": {
            "am_lat am_bw": [("short", 8), ("bcopy", 8192)],
            "put_lat put_bw": [("short", 8), ("bcopy", LARGE)],
            "get": [("bcopy", 8), ("bcopy", LARGE)],
            "fadd": [("short", 8)],
        },
        "cma": {"put_lat put_bw get": [("zcopy", 8), ("zcopy", LARGE)]},
        "tcp": {
            "am_lat am_bw": [("short", 8), ("zcopy", 32768)],
            "put_lat put_bw": [("zcopy", 8), ("zcopy", LARGE)],
        },
    }
    ends = {"cuda_copy": on_gpu, "cuda_ipc": on_gpu} if cuda else on_host
    return [
        Test(transport, name, form, size)
        for transport, groups in ends.items()
        for names, sizes in groups.items()
        for name in names.split()
        for form, size in sizes
    ]


def warmup(test: Test) -> int:
    return test.loops // 5 + 1


def run_ours(command: Path, test: Test, cpus: list[int]) -> dict[str, Any]:
    loops = [f"--loops={test.loops}", f"--large-loops={test.loops}", f"--warmup={warmup(test)}"]
    with tempfile.TemporaryDirectory() as folder:
        subprocess.run(
            [str(command), "perf", f"--tl={test.transport}", f"--test={test.name}"]
            + [f"--form={test.form}", f"--sizes={test.size}", f"--cpus={cpus[0]},{cpus[1]}"]
            + [f"--mem={test.memory()}", f"--window={test.window()}"]
            + (loops if test.loops else []),
            cwd=folder,
            stdout=subprocess.DEVNULL,
            timeout=TIMEOUT,
            check=True,
        )
        rows = json.loads(Path(folder, "perf.json").read_text(encoding="utf-8"))["rows"]
    wanted = f"{test.memory()}_to_{test.memory()}"
    return dict(next(row for row in rows if row.get("memory", "host_to_host") == wanted))


def run_theirs(test: Test, cpus: list[int]) -> float:
    """Their printed latency has three decimals; their message rate has more digits."""
    client = ["ucx_perftest", "-f", "-v", "-c", str(cpus[0]), "-m", test.memory()]
    client += ["-x", test.transport, "-d", test.device(), "-t", test.name, "-D", test.form]
    client += ["-s", str(test.size), "-n", str(test.loops), "-w", str(warmup(test))]
    client += ["-O", str(test.window())]
    server = ["stdbuf", "-oL", "ucx_perftest", "-c", str(cpus[1])]
    server += ["-x", test.transport, "-d", test.device(), "-t", test.name]
    if test.transport == "cuda_copy":
        output = subprocess.check_output([*client, "-l"], text=True, timeout=TIMEOUT)
    else:
        with subprocess.Popen(server, stdout=subprocess.PIPE, text=True) as process:
            try:
                next(line for line in process.stdout or [] if "Waiting" in line)
                client.insert(1, "127.0.0.1")
                output = subprocess.check_output(client, text=True, timeout=TIMEOUT)
            finally:
                process.kill()
    table = csv.DictReader(line for line in output.splitlines() if "," in line)
    row = list(table)[-1]
    latency = float(row["overall_lat"])
    return latency if latency > 1 else 1e6 / float(row["overall_mr"])


def measure(command: Path, tests: list[Test], seconds: float) -> None:
    cpus = sorted(os.sched_getaffinity(0))[:2]
    deadline = time.monotonic() + seconds
    if len(cpus) < 2:
        sys.exit("this benchmark needs two CPUs")
    for test in tests:
        trips = 2 if test.name.endswith("_lat") else 1
        pace = run_ours(command, test, cpus)["latency_median_us"] * 1e-6 * trips
        test.loops = max(int(ROUND_SECONDS / pace), 10)
    while not tests[-1].ours or time.monotonic() < deadline:
        for test in tests:
            if test.ours and time.monotonic() > deadline:
                break
            if len(test.ours) % 2:
                test.theirs.append(run_theirs(test, cpus))
            test.ours.append(run_ours(command, test, cpus)["latency_us"])
            if len(test.theirs) < len(test.ours):
                test.theirs.append(run_theirs(test, cpus))


def report(tests: list[Test]) -> None:
    print(f"{'':37} {'median round':^21} {'best round':^21}")
    print(f"{'test':32} {'unit':>4}", f"{'uct-cts':>10} {'perftest':>10} " * 2 + "rounds  ratio")
    for test in tests:
        figures = [statistics.median(test.ours), statistics.median(test.theirs)]
        figures += [min(test.ours), min(test.theirs)]
        print(
            f"{test.transport:9} {test.name:7} {test.form} {test.size:8}",
            "  us" if test.is_latency() else "GB/s",
            *(f"{test.shown(figure):10.4g}" for figure in figures),
            f"{len(test.ours):6} {test.ratio():6.2f}{'' if test.is_good() else '  MISSED'}",
        )
    print(
        f"{sum(test.is_good() for test in tests)} of {len(tests)} have at most",
        f"{MAX_LATENCY_RATIO} times the latency, or at least {MIN_BANDWIDTH_RATIO} times the",
        "bandwidth.",
    )


def main() -> int:
    parser = argparse.ArgumentParser(prog="./dev bench perftest", description=__doc__)
    parser.add_argument("command", type=Path, help=argparse.SUPPRESS)
    parser.add_argument("only", nargs="*", help="words that a test must have, such as: tcp am_bw")
    parser.add_argument("--seconds", type=float, default=80, help="in all (default: 80)")
    parser.add_argument("--cuda", action="store_true", help="on an NVIDIA GPU, not the host")
    arguments = parser.parse_args()
    tests = [
        test
        for test in all_tests(arguments.cuda)
        if set(arguments.only) <= {test.transport, test.name, test.form, str(test.size)}
    ]
    if not tests:
        parser.error("no test has all of these words")
    # Else each start of ucx_perftest sleeps for up to 0.4 s.
    os.environ["UCX_MEM_BISTRO_GRACE_DURATION"] = "0"
    # ucx_perftest never writes its source, so in private memory it would send the
    # kernel's one page of zeros. With these, malloc gives its buffers, and fills them.
    os.environ.update(UCX_CMA_ALLOC="heap", UCX_TCP_ALLOC="heap", MALLOC_PERTURB_="165")
    measure(arguments.command.resolve(), tests, arguments.seconds)
    report(tests)
    return 0 if all(test.is_good() for test in tests) else 1


if __name__ == "__main__":
    sys.exit(main())
