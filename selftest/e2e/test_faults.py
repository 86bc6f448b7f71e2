"""The fault library's switches, and how ./dev faults judges what the suite says."""

import importlib.util
import sys
import unittest

from harness import BUILD, SOURCE, CommandTest

LIBRARY = str(BUILD / "subprojects/faults/libuct-faults.so")
CASE = "*/rma/put_bounds/short"

spec = importlib.util.spec_from_file_location("faults", SOURCE / "scripts/faults.py")
faults = sys.modules["faults"] = importlib.util.module_from_spec(spec)
spec.loader.exec_module(faults)


def under(names, transport=""):
    return {"LD_PRELOAD": LIBRARY, "UCT_FAULT": names, "UCT_FAULT_TL": transport}


class Library(CommandTest):
    def statuses(self, env, status):
        cases = self.run_cases("--tl", "self,posix", "--filter", CASE, env=env, status=status)
        return {case["transport"]: case["status"] for case in cases.values()}

    def test_without_a_name_nothing_changes(self):
        self.assertEqual(self.statuses(under(""), 0), {"self": "pass", "posix": "pass"})
        self.assertIsNone(self.results()["manifest"]["emulation"])

    def test_a_fault_is_limited_to_the_transport_named(self):
        env = under("put_short_loses_ninth_byte", "self")
        self.assertEqual(self.statuses(env, 1), {"self": "fail", "posix": "pass"})

    def test_results_are_marked_as_emulated(self):
        self.statuses(under("Refuse, defer"), 0)
        self.assertIn("Refuse, defer", self.results()["manifest"]["emulation"])

    def test_wrong_names_are_refused(self):
        self.refused("devices", env=under("defer,nonsense"), saying=["'nonsense'"])
        self.refused("devices", env=under("defer", "nonsense"), saying=["UCT_FAULT_TL"])
        both = under("put_short_loses_ninth_byte,posted_xor_adds")
        self.refused("devices", env=both, saying=["cannot be combined"])


FAULT = faults.Layer("example", "fault", "AM-01", "self", "", "", "")


class ScriptedSuite:
    """Gives one case the statuses of a script, run by run, and `control` without the fault."""

    def __init__(self, *script, control="pass", **fields):
        self.script, self.control = list(script), control
        self.fields = {"name": "self/memory/am/sizes", "rule": "AM-01", "reason": "", **fields}
        self.fields["rules"] = [self.fields["rule"]]

    def run(self, layers, *_):
        return [{**self.fields, "status": self.script.pop(0) if layers else self.control}]


class Judging(unittest.TestCase):
    def caught(self, *script, **options):
        (verdict,) = faults.judge_faults(ScriptedSuite(*script, **options), [FAULT], 1)
        return verdict.good

    def test_only_a_complaint_catches(self):
        for status in ("fail", "crash", "warn"):
            self.assertTrue(self.caught(status))
        for status in ("pass", "skip", "known", "broken"):
            self.assertFalse(self.caught(status))

    def test_the_case_must_be_content_without_the_fault(self):
        self.assertFalse(self.caught("fail", control="fail"))
        self.assertFalse(self.caught("warn", control="warn"))
        self.assertTrue(self.caught("fail", control="known", defects=["some-defect"]))

    def test_a_slow_case_gets_more_time(self):
        self.assertTrue(self.caught("timeout", reason="gave up waiting for a message"))
        self.assertTrue(self.caught("timeout", "timeout"))
        self.assertFalse(self.caught("timeout", "pass"))

    def test_a_probe_or_warning_must_name_the_rule(self):
        self.assertTrue(self.caught("fail", probe=True))
        self.assertFalse(self.caught("fail", probe=True, rule="IFACE-01"))
        self.assertFalse(self.caught("warn", rule="IFACE-01"))


if __name__ == "__main__":
    unittest.main()
