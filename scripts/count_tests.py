"""Sums up meson's test log as "N passed, N failed, N skipped".

meson counts a whole program as one test. This counts what is inside: each
conformance case, each cmocka test and each unittest method.
"""

import json
import re
import sys
from collections import Counter

PATTERNS = {
    "passed": r"^ok \d+ (?!.* # SKIP)|^\[       OK \]|\.\.\. ok$",
    "failed": r"^not ok \d+|^\[  FAILED  \] \w+$|^(?:FAIL|ERROR): ",
    "skipped": r"^ok \d+ .* # SKIP|^\[  SKIPPED \] \w+$|\.\.\. skipped ",
}


def count(result: str, output: str) -> Counter[str]:
    counts = Counter(
        {
            name: len(re.findall(pattern, output, re.MULTILINE))
            for name, pattern in PATTERNS.items()
        }
    )
    # A program may also fail as a whole, or print nothing of its parts.
    if result not in ("OK", "SKIP"):
        counts["failed"] = max(counts["failed"], 1)
    elif sum(counts.values()) == 0:
        counts["passed" if result == "OK" else "skipped"] = 1
    return counts


def main(path: str) -> None:
    total: Counter[str] = Counter()
    with open(path, encoding="utf-8", errors="replace") as log:
        for line in log:
            test = json.loads(line)
            total += count(test["result"], test["stdout"] + test.get("stderr", ""))
    print(", ".join(f"{total[name]} {name}" for name in PATTERNS))
    if not total:
        sys.exit("no test ran")


if __name__ == "__main__":
    try:
        main(sys.argv[1])
    except FileNotFoundError:
        sys.exit("no test ran")
