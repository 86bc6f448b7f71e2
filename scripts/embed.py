#!/usr/bin/env python3
"""embed.py TABLE OUTPUT FILE...: writes the files as a C array of cts_embedded_t."""

import sys
from pathlib import Path


def literal(line: bytes) -> str:
    plain = set(range(0x20, 0x7F)) - set(b'"\\?')
    return '"' + "".join(chr(b) if b in plain else f"\\{b:03o}" for b in line) + '"'


def main(table: str, output: str, *files: str) -> None:
    lines = ['#include "results/embedded.h"', f"const cts_embedded_t {table}[] = {{"]
    for path in map(Path, files):
        lines.append(f'{{{literal(path.name.encode())}, ""')
        lines += map(literal, path.read_bytes().splitlines(keepends=True))
        lines.append("},")
    Path(output).write_text("\n".join([*lines, "{0}};", ""]))


if __name__ == "__main__":
    main(*sys.argv[1:])
