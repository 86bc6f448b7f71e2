"""What the command prints, on a terminal, in a pipe and as TAP."""

import json
import os
import pty
import subprocess
import unittest

from harness import COMMAND, FAILING, CommandTest
from test_verdicts import PREFIX, select


class Output(CommandTest):
    def test_a_pipe_gets_plain_lines(self):
        out = self.cts("run", *select("passes", "skips")).stdout
        self.assertIn(f"PASS {PREFIX}passes\n", out)
        self.assertIn(f"SKIP {PREFIX}skips   lacks a unicorn\n", out)
        self.assertNotIn("\x1b", out)

    def test_a_terminal_gets_a_bar_and_a_table(self):
        reader, writer = pty.openpty()
        with subprocess.Popen([COMMAND, "run", *select("passes", "fails")], stdout=writer):
            os.close(writer)
            out = b""
            try:
                while chunk := os.read(reader, 4096):
                    out += chunk
            except OSError:
                pass  # How a terminal says end of file.
        os.close(reader)
        self.assertRegex(out.decode(), r"\r\x1b\[K\[#+\.*\] [12]/2, 1 failed")
        self.assertRegex(out.decode(), r" +posix/memory\r\nfailing +1 1 FAILED")
        self.assertNotIn(b"PASS", out)

    def test_tap_has_one_line_for_each_case(self):
        chosen = select("passes", "skips", "known", "fails_with_markup")
        out = self.cts("run", "--tap", "--jobs=1", *chosen, status=1).stdout
        self.assertEqual(
            [line for line in out.splitlines() if not line.startswith("#")],
            [
                f"ok 1 - {PREFIX}passes",
                f"ok 2 - {PREFIX}skips # SKIP lacks a unicorn",
                f"ok 3 - {PREFIX}known # SKIP known defect listed: rank 1: as listed",
                f"not ok 4 - {PREFIX}fails_with_markup",
                "1..4",
            ],
        )

    def test_stray_bytes_stay_text(self):
        case = self.run_cases(*select("fails_with_markup"), status=1).popitem()[1]
        self.assertIn('"<i>\\xfe\\x07', case["reason"])
        self.assertIn("<b>\\xff\\x1b[2J", case["log"])

    def test_list_and_run_name_the_same_cases(self):
        chosen = ["--tl=self,tcp", "--filter=*/am/sizes/*"]
        listed = self.cts("list", *chosen).stdout.splitlines()
        self.assertEqual(listed, list(self.run_cases(*chosen, status=None)))
        self.assertIn("tcp/lo/am/sizes/zcopy", listed)
        self.assertIn("tcp/lo/am/sizes/zcopy/to_ep", listed)

    def test_names_are_unique(self):
        listed = self.cts("list", "--tier=full", "--plugin", FAILING).stdout.splitlines()
        self.assertEqual(len(listed), len(set(listed)))

    def test_devices_shows_the_library_and_the_limits(self):
        found = json.loads(self.cts("devices", "--json").stdout)
        ifaces = {r["transport"]: r for r in found["resources"] if "operations" in r}
        self.assertTrue(ifaces["self"]["loopback"])
        self.assertFalse(ifaces["posix"]["loopback"])
        limit = ifaces["posix"]["operations"]["am_short"]["max"]
        tree = self.cts("devices", "--tl=posix").stdout
        self.assertIn(f"UCX {found['ucx']['version']}: {found['ucx']['path']}", tree)
        self.assertIn(f"am_short: <= {limit}\n", tree)
        self.assertNotIn("Transport: self", tree)

    def test_only_loopback_is_opened(self):
        for resource in json.loads(self.cts("devices", "--json").stdout)["resources"]:
            if resource["transport"] == "tcp":
                self.assertEqual(resource["selected"], resource["device"] == "lo")


if __name__ == "__main__":
    unittest.main()
