"""A plugin's cases, rules and defects are as the suite's own; a bad_plugin is refused."""

import unittest

from harness import BUILD
from scripted import PLUGIN, ScriptedTest


class Plugins(ScriptedTest):
    def test_it_appears_in_list_run_and_reports(self):
        self.assertEqual(len(self.cts("list", *self.chosen[:-1]).stdout.splitlines()), 3)
        self.play(status=1, first="fail", second="own")
        self.assertEqual(self.statuses(), ["fail", "known", "pass"])
        self.assertIn(f"--plugin {PLUGIN}", self.cases()["first"]["again"])
        # Its rules and defects travel with the results.
        self.cts("report", self.out)
        self.assertIn("SCRIPT-01: Keep &#60;calm&#62;.", (self.out / "junit.xml").read_text())
        self.assertEqual(self.results()["defects"]["scripted-own"]["scope"], "transport")

    def test_a_bad_plugin_is_refused(self):
        for name, cause in {
            "other_suite": "was built for uct-cts 0.0.1",
            "other_ucx": "and UCX 1.2,",
            "suite_prefix": "the prefix AM is the suite's",
            "empty": "is no plugin",
            "absent": "No such file",
        }.items():
            with self.subTest(name):
                path = BUILD / f"selftest/e2e/bad_plugin_{name}.so"
                self.refused("list", "--plugin", path, saying=[str(path), cause])
        self.refused("list", "--plugin", __file__, saying=["cannot load the plugin"])

    def test_a_mistyped_check_is_refused_before_it_fails(self):
        for name, cause in (("rule_typo", "unknown rule AM-001"), ("id", "'a message' is no id")):
            path = BUILD / f"selftest/e2e/bad_plugin_{name}.so"
            self.refused("list", "--plugin", path, saying=["bad_plugin.c:", cause])


if __name__ == "__main__":
    unittest.main()
