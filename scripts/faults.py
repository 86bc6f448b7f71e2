"""Runs the suite under each layer of subprojects/faults, and judges the suite.

A fault must be caught by a case that cites the broken rule and passes without
the fault. Under a legal mode or an emulated feature, nothing may be red.
"""

from __future__ import annotations

import argparse
import fnmatch
import json
import os
import random
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Dict, Iterable, Iterator, Mapping, Sequence

Case = Dict[str, Any]

CORES = len(os.sched_getaffinity(0))
RED = ("fail", "crash", "timeout", "broken")

# Values of --timeout, of which one wait may take a sixth. A case that runs out
# of time as a whole may only be slow, and gets the next.
TIMEOUTS = (9, 36)


@dataclass(frozen=True)
class Layer:
    name: str
    kind: str
    rule: str
    on: str
    cases: str
    needs: str
    about: str

    def needs_gpu(self) -> bool:
        return self.on.startswith("rocm")

    def filters(self) -> list[str]:
        return [f"--filter=*/{glob}" for glob in self.cases.split()]


@dataclass
class Verdict:
    layer: Layer
    good: bool
    text: str
    inside_defect: bool = False


class NoResults(Exception):
    """The suite ended without a verdict on any case."""


class Suite:
    def __init__(self, build: Path) -> None:
        self.program = build / "uct-cts"
        self.folder = build / "subprojects" / "faults"

    def layers(self) -> list[Layer]:
        listing = subprocess.check_output([self.folder / "uct-faults-list"], text=True)
        layers = [Layer(*line.split("\t")) for line in listing.splitlines()]
        return sorted(layers, key=lambda layer: (layer.rule, layer.name))

    def rules(self) -> set[str]:
        listing = subprocess.check_output([self.program, "rules"], text=True)
        return {line.split()[0] for line in listing.splitlines() if line[:1].isupper()}

    def untestable_rules(self) -> dict[str, str]:
        """The rules that take uct_v2.h or a later UCX than this build has, with the reason."""
        reasons: dict[str, str] = {}
        testable: set[str] = set()
        for case in self.run("", "tcp", ["--filter=*/v2/*"]):
            if case["status"] == "skip" and case["finding"].startswith("v2-"):
                reasons.update(dict.fromkeys(case["rules"], case["reason"]))
            else:
                testable.update(case["rules"])
        return {rule: reason for rule, reason in reasons.items() if rule not in testable}

    def run(self, layers: str, transports: str, options: Sequence[str]) -> list[Case]:
        return list(self.results(layers, transports, options)["cases"])

    def results(self, layers: str, transports: str, options: Sequence[str]) -> dict[str, Any]:
        environment = dict(
            os.environ,
            LD_PRELOAD=str(self.folder / "libuct-faults.so"),
            UCT_FAULT=layers,
            UCT_FAULT_TL="" if "," in transports else transports,
        )
        selection = [f"--tl={transports}"] if transports else []
        with tempfile.TemporaryDirectory() as output:
            done = subprocess.run(
                [str(self.program), "run", f"--output={output}", *selection, *options],
                env=environment,
                stdout=subprocess.DEVNULL,
                stderr=subprocess.PIPE,
                errors="replace",
                check=False,
            )
            results = Path(output, "results.json")
            if done.returncode not in (0, 1) and not results.exists():
                raise NoResults(done.stderr.strip() or f"exit status {done.returncode}")
            return dict(json.loads(results.read_text(encoding="utf-8")))


def complains(case: Case, rule: str) -> bool:
    """Whether the case holds something against the transport."""
    if case["status"] == "warn" or case.get("probe"):
        return rule in (case.get("rule"), case["rules"][0] if case["status"] == "warn" else None)
    return case["status"] in RED and case["status"] != "broken"


def may_be_slow(case: Case) -> bool:
    return bool(case["status"] == "timeout" and "gave up waiting" not in case["reason"])


def describe(case: Case) -> str:
    return f"{case['status'].upper()} {case['name']} {case.get('rule', '')}: {case.get('reason')}"


def hunt(suite: Suite, fault: Layer) -> list[Case]:
    """Runs the cases that cite the fault's rule, until one is red."""
    selection = [f"--rule={fault.rule}", "--fail-fast", "--jobs=1", *fault.filters()]
    for timeout in TIMEOUTS:
        cases = suite.run(fault.name, fault.on, [*selection, f"--timeout={timeout}"])
        if not any(may_be_slow(case) for case in cases):
            break
    return cases


def run_controls(suite: Suite, needs: str, on: str, names: Iterable[str]) -> dict[str, Case]:
    cases = suite.run(needs, on, [f"--filter={name}" for name in sorted(names)])
    return {case["name"]: case for case in cases}


def outcome(case: Case) -> list[Any]:
    """What tells one complaint from another. The time that a wait took does not."""
    facts = {**case.get("facts", {}), "waited": None}
    return [case["status"], case.get("rule"), case.get("finding"), facts]


def judge_fault(fault: Layer, cases: Sequence[Case], controls: Mapping[str, Case]) -> Verdict:
    """`controls` are the cases that complain, run without the fault."""
    for case in (case for case in cases if complains(case, fault.rule)):
        control = controls.get(case["name"], {"status": "skip"})
        if control["status"] in RED:
            return Verdict(fault, False, f"RED WITHOUT THE FAULT: {describe(control)}")
        if outcome(control) != outcome(case):
            known = control["status"] == "known"
            note = f", despite {control['defects'][0]}" if known else ""
            return Verdict(fault, True, f"{case['name']} ({case['status']}{note})", known)
    for case in cases:
        if case["status"] in RED:
            return Verdict(fault, False, f"NOT BY ITS RULE: {describe(case)}")
    ran = sum(case["status"] != "skip" for case in cases)
    return Verdict(fault, False, f"ESCAPED all {ran} cases that cite the rule")


def judge_faults(suite: Suite, faults: Sequence[Layer], jobs: int) -> Iterator[Verdict]:
    with ThreadPoolExecutor(jobs) as pool:
        hunts = {fault: pool.submit(hunt, suite, fault) for fault in faults}

    # Most cases catch several faults, and one run serves all on a transport.
    suspects: dict[tuple[str, str], set[str]] = defaultdict(set)
    for fault, done in hunts.items():
        for case in [] if done.exception() else done.result():
            if complains(case, fault.rule):
                suspects[fault.needs, fault.on].add(case["name"])
    with ThreadPoolExecutor(CORES) as pool:
        controls = {
            key: pool.submit(run_controls, suite, *key, names) for key, names in suspects.items()
        }

    for fault, done in hunts.items():
        control = controls.get((fault.needs, fault.on))
        try:
            yield judge_fault(fault, done.result(), control.result() if control else {})
        except NoResults as problem:
            yield Verdict(fault, False, f"DID NOT RUN: {problem}")


def judge_legal(suite: Suite, layer: Layer) -> Verdict:
    # A layer needs memory of its own, and cannot report that a deferred call has failed.
    exclusions = ["--exclude=*/*/shortage/*", "--exclude=*/*/syscall/*"]
    try:
        cases = suite.run(layer.name, layer.on, [*layer.filters(), *exclusions])
    except NoResults as problem:
        return Verdict(layer, False, f"DID NOT RUN: {problem}")
    red = [describe(case) for case in cases if case["status"] in RED]
    ran = sum(case["status"] != "skip" for case in cases)
    summary = f"{len(red)} of {ran} cases are RED" if red else f"green: {ran} cases"
    return Verdict(layer, ran > 0 and not red, "\n    ".join([summary, *red]))


def judge_all(suite: Suite, layers: Sequence[Layer], jobs: int) -> Iterator[Verdict]:
    for layer in layers:
        if layer.kind != "fault":
            yield judge_legal(suite, layer)
    yield from judge_faults(suite, [layer for layer in layers if layer.kind == "fault"], jobs)


def count_causes(suite: Suite, faults: Sequence[Layer], jobs: int) -> None:
    """Runs the whole quick tier under each fault, which should give one cause."""

    def causes_of(fault: Layer) -> list[Case]:
        options = ["--jobs=2", f"--timeout={TIMEOUTS[0]}"]
        return list(suite.results(fault.name, fault.on, options)["causes"])

    counts = []
    with ThreadPoolExecutor(jobs) as pool:
        for fault, causes in zip(faults, pool.map(causes_of, faults)):
            print(f"{fault.name}:", *(cause["cases"][0] for cause in causes), flush=True)
            counts.append(len(causes))
    red = sum(count > 0 for count in counts)
    print(f"\n{counts.count(1)} of the {red} faults that make a run red give one cause")


def report_rules(suite: Suite, layers: Sequence[Layer]) -> list[str]:
    """Prints the rules that have no fault, and gives those that lack a reason too."""
    rules = suite.rules()
    reasons = suite.untestable_rules()
    reasons.update({layer.rule: layer.about for layer in layers if layer.kind == "impossible"})
    without = sorted(rules - {layer.rule for layer in layers if layer.kind == "fault"})
    print(f"\n{len(rules) - len(without)} of {len(rules)} rules have a fault.")
    for rule in without:
        print(f"{rule:9} {reasons.get(rule, 'NO FAULT, AND NO REASON GIVEN')}")
    return [rule for rule in without if rule not in reasons]


def select(layers: Sequence[Layer], globs: Sequence[str], gpu: bool) -> list[Layer]:
    def matches(layer: Layer, glob: str) -> bool:
        words = (layer.name, layer.rule, layer.kind)
        return any(fnmatch.fnmatchcase(word.lower(), glob.lower()) for word in words)

    runnable = [one for one in layers if one.kind != "impossible" and one.needs_gpu() == gpu]
    for glob in globs:
        if not any(matches(layer, glob) for layer in runnable):
            print(f"dev: '{glob}' matches no name, rule or kind; try --list", file=sys.stderr)
            sys.exit(2)
    if globs:
        return [layer for layer in runnable if any(matches(layer, glob) for glob in globs)]
    # A mode that is part of another runs with that one.
    parts = {name for layer in layers if layer.kind == "mode" for name in layer.needs.split()}
    return [layer for layer in runnable if layer.name not in parts]


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="./dev faults", description=__doc__)
    parser.add_argument(
        "globs", nargs="*", metavar="GLOB", help="a name, a rule, or: fault, mode, feature"
    )
    parser.add_argument("--list", action="store_true", help="describe them, and run nothing")
    parser.add_argument(
        "--causes",
        type=int,
        metavar="N",
        help="count the causes that a whole run names, for N faults drawn with a fixed seed",
    )
    parser.add_argument(
        "--jobs",
        type=int,
        default=4 * CORES,
        help="runs side by side (default: 4 for each core, since many faults hang)",
    )
    parser.add_argument("--build", type=Path, required=True, help=argparse.SUPPRESS)
    parser.add_argument("--gpu", action="store_true", help=argparse.SUPPRESS)
    arguments = parser.parse_args()
    if arguments.jobs < 1:
        parser.error("--jobs must be at least 1")
    return arguments


def main() -> int:
    arguments = parse_arguments()
    suite = Suite(arguments.build.resolve())
    layers = suite.layers()
    selected = select(layers, arguments.globs, arguments.gpu)
    width = max(len(layer.name) for layer in selected)

    def show(layer: Layer, text: str) -> None:
        print(f"{layer.rule or layer.kind:9} {layer.name:{width}}  {text}", flush=True)

    if arguments.list:
        for layer in selected:
            show(layer, layer.about)
        return 0

    if arguments.causes is not None:
        faults = [layer for layer in selected if layer.kind == "fault"]
        drawn = random.Random(1).sample(faults, max(0, min(arguments.causes, len(faults))))
        count_causes(suite, drawn, arguments.jobs)
        return 0

    start = time.monotonic()
    verdicts = []
    for verdict in judge_all(suite, selected, arguments.jobs):
        show(verdict.layer, verdict.text)
        verdicts.append(verdict)

    wrong = [verdict.layer.name for verdict in verdicts if not verdict.good]
    if not arguments.globs and not arguments.gpu:
        wrong += report_rules(suite, layers)
        if not any(verdict.inside_defect for verdict in verdicts):
            wrong.append("(no fault was caught inside a case with a known defect)")
    caught = [verdict.good for verdict in verdicts if verdict.layer.kind == "fault"]
    legal = [verdict.good for verdict in verdicts if verdict.layer.kind != "fault"]
    print(
        f"\n{sum(caught)} of {len(caught)} faults caught, {sum(legal)} of {len(legal)} "
        f"modes and features green, in {time.monotonic() - start:.0f} s"
    )
    if wrong:
        print("FAILED:", *wrong)
    return 1 if wrong else 0


if __name__ == "__main__":
    sys.exit(main())
