#!/usr/bin/env python3
"""manual.py TEMPLATE COMMAND: prints the manual page, with each command's --help."""

import re
import subprocess
import sys
from pathlib import Path

OPTION = re.compile(r"^ +(?:(-\w), )?(--[\w-]+) (\S*) +(.*)$", re.MULTILINE)


def ask(*command: str) -> str:
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, universal_newlines=True).stdout


def roff(text: str) -> str:
    return "\\&" + text.replace("\\", "\\e").replace("-", "\\-")


def describe(program: str, name: str) -> str:
    usage, summary, options = ask(program, name, "--help").split("\n\n", 2)
    lines = [f'.SS "{roff(usage[len("Usage: "):])}"', roff(summary)]
    for letter, option, argument, meaning in OPTION.findall(options):
        spellings = roff(", ".join(filter(None, [letter, option])))
        lines += [".TP", f"\\fB{spellings}\\fR \\fI{roff(argument)}\\fR", roff(meaning)]
    return "\n".join(lines)


def main(template: str, program: str) -> None:
    program = str(Path(program).resolve())
    names = re.findall(r"^  (\w+) ", ask(program, "--help"), re.MULTILINE)
    page = Path(template).read_text()
    page = page.replace("@VERSION@", roff(ask(program, "--version").strip()))
    sys.stdout.write(page.replace("@COMMANDS@", "\n".join(describe(program, n) for n in names)))


if __name__ == "__main__":
    main(*sys.argv[1:])
