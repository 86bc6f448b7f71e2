"""Whatever a case does, it gets the right verdict and the run goes on."""

import re
import shlex
import unittest

from harness import FAILING, CommandTest

PREFIX = "posix/memory/failing/"

# The status of each case of failing.c that ends by itself, and words of its reason.
EXPECTED = {
    "passes": ("pass", None),
    "survives_peer": ("pass", None),
    "skips": ("skip", "lacks a unicorn"),
    "warns": ("warn", "rude"),
    "warns_then_fails": ("fail", "worse"),
    "known": ("known", "as listed"),
    "known_then_new": ("fail", "new"),
    "known_other_rule": ("fail", "as listed"),
    "known_hang": ("known", "gave up waiting for a miracle"),
    "fails": ("fail", "rank 1, step 3: 1 + 1 is 2 (0x2), expected 3"),
    "fails_in_cmocka": ("fail", "cmocka"),
    "fails_after_flood": ("fail", "after a flood"),
    "is_broken": ("broken", "plug it in"),
    "crashes": ("crash", "rank 1, phase execute: died of signal 11"),
    "crashes_in_thread": ("crash", "signal 11"),
    "aborts": ("crash", "signal 6"),
    "exits": ("crash", "rank 1, phase execute: exited with status 0"),
    "is_killed": ("crash", "rank 1, phase execute: died of signal 9"),
    "logs_error": ("fail", "an error of UCX"),
    "overruns": ("fail", "1 byte written past the end (expected 0x6b, found 0x00)"),
    "writes_late": ("fail", "after its operation had completed"),
    "leaks_descriptor": ("fail", "leaked file descriptors"),
    "leaks_thread": ("fail", "leaked threads"),
    "leaks_mapping": ("fail", "leaked shared mappings"),
    "sends_extra": ("fail", "1 more message arrived"),
    "setting_set": ("fail", ": 32"),
    "setting_missing_fails": ("fail", "lacks the configuration key UNICORN"),
    "setting_missing_skips": ("skip", "lacks the configuration key UNICORN"),
}


def select(*names):
    filters = [f"--filter={PREFIX}{name}" for name in names]
    return ["--plugin", FAILING, "--tl", "posix", *filters]


class Verdicts(CommandTest):
    def test_each_misbehaviour_gets_its_verdict(self):
        cases = self.run_cases(*select(*EXPECTED), status=1)
        self.assertEqual(len(cases), len(EXPECTED))
        for name, (status, words) in EXPECTED.items():
            with self.subTest(name):
                case = cases[PREFIX + name]
                self.assertEqual(case["status"], status, case)
                self.assertEqual(case["rules"], ["SPEC-01"])
                self.assertGreater(case["seconds"], 0)
                if words is None:
                    self.assertNotIn("reason", case)
                else:
                    self.assertIn(words, case["reason"])
        self.assertIn("0x2 != 0x3", cases[PREFIX + "fails_in_cmocka"]["log"])
        self.assertLess(len(cases[PREFIX + "fails_after_flood"]["log"]), 40000)

    def test_a_hang_names_its_rank_and_phase(self):
        cases = self.run_cases(*select("hangs", "hangs_in_wait"), "--timeout=3", status=1)
        self.assertEqual({case["status"] for case in cases.values()}, {"timeout"})
        self.assertRegex(
            cases[PREFIX + "hangs"]["reason"],
            "rank 1, phase execute: still running after 3 s; rank 0 waits for a peer",
        )
        self.assertEqual(cases[PREFIX + "hangs"]["finding"], "case-timeout")
        self.assertIn("waiting for a miracle", cases[PREFIX + "hangs_in_wait"]["reason"])

    def test_a_known_hang_does_not_take_the_timeout(self):
        # Were it waited out, the harness would give up first.
        self.cts("run", *select("known_hang"), "--timeout=100000")

    def test_strict_waits_out_a_listed_hang(self):
        for options, status in (((), "known"), (("--strict",), "pass")):
            cases = self.run_cases(*select("slow_wait"), *options)
            self.assertEqual(cases[PREFIX + "slow_wait"]["status"], status)

    def test_a_death_has_an_id_and_facts(self):
        chosen = select("is_killed", "exits", "passes")
        out = self.cts("run", *chosen, "-o", self.tmp / "out", status=1).stdout
        found = {c["name"]: (c.get("finding"), c.get("facts")) for c in self.results()["cases"]}
        self.assertEqual(found[PREFIX + "is_killed"], ("signal", {"signal": "SIGKILL"}))
        self.assertEqual(found[PREFIX + "exits"], ("exit", {"status": "0"}))
        self.assertEqual(found[PREFIX + "passes"], (None, None))
        self.assertIn("  finding: signal signal=SIGKILL\n", out)

    def test_another_thread_leaves_a_failure_its_place(self):
        (case,) = self.run_cases(*select("crashes_after_thread"), status=1).values()
        self.assertEqual(case["rule"], "SPEC-01")
        self.assertIn(", the main thread: ", case["reason"])
        self.assertRegex(case["where"], r"failing\.c:\d{1,3}$")

    def test_only_strict_makes_a_known_defect_red(self):
        chosen = select("passes", "warns", "known", "skips")
        out = self.cts("run", *chosen).stdout
        self.assertIn("known defect listed: rank 1: as listed", out)
        self.assertIn("so nothing needs doing: mended\n", out)
        counts = "1 passed, {} failed, 1 skipped, {}, 1 warning"
        self.assertEqual(out.splitlines()[-1], counts.format(0, "1 known failure"))
        out = self.cts("run", *chosen, "--strict", status=1).stdout
        self.assertEqual(out.splitlines()[-1], counts.format(1, "0 known failures"))

    def test_a_run_of_only_skips_is_an_error(self):
        self.refused("run", *select("skips"), saying=["no case could run"])

    def test_fail_fast_stops_and_keeps_the_results(self):
        chosen = select("passes", "fails", "crashes")
        cases = self.run_cases(*chosen, "--fail-fast", "--jobs=1", status=1)
        self.assertEqual(list(cases), [PREFIX + "passes", PREFIX + "fails"])
        self.assertFalse(self.results()["complete"])

    def test_the_rerun_command_repeats_a_failure(self):
        first = self.cts("run", *select("fails_with_seed", "passes"), "--seed=77", status=1)
        block = re.search(
            r"^FAIL \S+   SPEC-01: Behave\.\n(  rank 1: \d+)\n"
            r"  selftest/e2e/failing\.c:\d+    again: .*\buct-cts (run .*)$",
            first.stdout.replace("../", ""),
            re.MULTILINE,
        )
        self.assertIsNotNone(block, first.stdout)
        again = shlex.split(block[2])
        self.assertIn(block[1] + "\n", self.cts(*again, status=1).stdout)
        self.assertNotIn(block[1] + "\n", self.cts(*again, "--seed=78", status=1).stdout)

    def test_a_setting_reaches_the_ranks_in_any_spelling(self):
        for setting in ("FIFO_SIZE=16", "ucx_posix_fifo_size=16"):
            chosen = select("setting_missing_ignored")
            cases = self.run_cases(*chosen, "--config", setting, status=1)
            self.assertRegex(cases[PREFIX + "setting_missing_ignored"]["reason"], ": 16$")

    def test_a_quiet_log_level_hides_nothing(self):
        self.cts("run", *select("logs_error"), status=1, env={"UCX_LOG_LEVEL": "fatal"})

    def test_require_makes_an_absence_red(self):
        self.cts("run", *select("passes"), "--require=am_short,host,cswap64")
        cases = self.run_cases(*select("passes"), "--require=put_zcopy", status=1)
        self.assertEqual(cases["posix/memory/require/put_zcopy"]["status"], "fail")

    def test_one_rank_can_be_wrapped(self):
        wrap = ["--wrap", "sh -c 'echo wrapped $1 $3; exec \"$0\" \"$@\"'", "--wrap-rank=1"]
        self.assertIn("wrapped rank 1\n", self.cts("run", *select("passes"), *wrap).stdout)
        self.assertIn("step 3", self.cts("run", *select("fails"), *wrap, status=1).stdout)


if __name__ == "__main__":
    unittest.main()
