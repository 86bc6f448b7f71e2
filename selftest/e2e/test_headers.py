"""Wrong use of the headers does not compile, and the library exports only what they declare."""

import os
import subprocess
import unittest

from harness import BUILD, SOURCE, CommandTest, ucx_flags

INCLUDE = SOURCE / "framework/include"
# What the library offers the command, beside the installed headers.
FOR_THE_COMMAND = ["util/*.h", "model/*.h", "testbed/frame.h", "testbed/process.h",
                   "testbed/spawner.h", "entity/memory/kinds.h", "workload/perf/catalog.h"]

# Each right use, and the mistakes that resemble it.
USES = {
    "cts_oob_send(t, cts_peer(t), NULL, 0)": ["cts_oob_send(t, CTS_TARGET, NULL, 0)"],
    "cts_bcast(t, CTS_TARGET, NULL, 0)": ["cts_bcast(t, cts_peer(t), NULL, 0)"],
    'cts_await(NULL, "id", "it", n > 0)': [
        'cts_await(NULL, "id", n > 0, "it")',
        'cts_await(NULL, "id", text, "it")',
        'cts_await(t, n > 0, "it")',
    ],
    'cts_check(NULL, "id", n > 0, "it")': ['cts_check(NULL, "id", "it", "%d", n > 0)'],
    "CTS_SERIES_ADD(NULL, .length = 8, .alignment = CTS_EXACTLY(8))": [
        "CTS_SERIES_ADD(NULL, .length = 8, .alignment = 8)",
        "CTS_SERIES_ADD(NULL, .length = 8, .iovcnt = 0)",
        "CTS_SERIES_ADD(NULL, .length = CTS_EXACTLY(8))",
    ],
    "cts_stream_open(t, &(cts_stream_params_t){.from = CTS_RANK(1)})": [
        "cts_stream_open(t, &(cts_stream_params_t){.from = 1})",
        "cts_stream_open(t, &(cts_stream_params_t){.from = CTS_TARGET})",
    ],
}


class Headers(CommandTest):
    def errors(self, text):
        """Compiles with no warning option, as a careless author would."""
        done = subprocess.run(
            [os.environ.get("CC", "cc"), "-D_GNU_SOURCE", "-fsyntax-only", "-xc", "-",
             f"-I{INCLUDE}", f"-I{BUILD}/framework/include", f"-I{SOURCE}/framework", *ucx_flags()],
            input=text, text=True, capture_output=True)
        return done.stderr if done.returncode != 0 else ""

    def test_wrong_use_does_not_compile(self):
        case = "#include <uct-cts/core.h>\nvoid f(cts_t *t, int n, const char *text) { %s; }"
        for right, mistakes in USES.items():
            self.assertEqual(self.errors(case % right), "")
            for mistake in mistakes:
                self.assertIn("error", self.errors(case % mistake), mistake)

    def test_each_header_stands_alone(self):
        for header in INCLUDE.glob("uct-cts/*.h"):
            self.assertEqual(self.errors(f"#include <uct-cts/{header.name}>"), "")

    def test_each_exported_symbol_is_declared(self):
        listing = subprocess.check_output(
            ["nm", "-DP", "--defined-only", BUILD / "framework/libuct-cts.so"], text=True)
        symbols = [line.split()[0] for line in listing.splitlines() if not line.startswith("_")]
        headers = [h for h in INCLUDE.glob("uct-cts/*.h") if h.name != "compat.h"]
        headers += [h for glob in FOR_THE_COMMAND for h in (SOURCE / "framework").glob(glob)]
        self.assertIn("cts_barrier", symbols)
        self.assertEqual(self.errors(
            "".join(f'#include "{header}"\n' for header in headers)
            + "const void *all[] = {%s};" % ", ".join(f"&{name}" for name in symbols)), "")


if __name__ == "__main__":
    unittest.main()
