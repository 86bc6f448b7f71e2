"""The rule table and the known defects, as the command shows them."""

import unittest

from harness import FAILING, CommandTest


class Catalog(CommandTest):
    def test_a_rule_names_its_cases(self):
        out = self.cts("rules", "rma-07").stdout
        self.assertRegex(out, r"\ARMA-07 \(must\) ")
        self.assertIn("rma/put_bounds", out)
        self.assertNotIn("RMA-08", out)

    def test_a_group_is_not_a_prefix(self):
        out = self.cts("rules", "AM").stdout
        self.assertIn("AM-22", out)
        self.assertNotIn("AMO-01 (", out)

    def test_a_rule_without_a_case_is_found(self):
        out = self.cts("rules", "--check", "--plugin", FAILING, "SPEC", status=1).stdout
        self.assertRegex(out, r"\ASPEC-02 has no case[^\n]*\n\Z")

    def test_rule_selects_the_cases_that_cite_it(self):
        listed = self.cts("list", "--tl=posix", "--rule=RMA-02").stdout.splitlines()
        self.assertIn("posix/memory/rma/put_bounds/bcopy", listed)
        self.assertNotIn("posix/memory/rma/put_bounds/short", listed)

    def test_a_defect_shows_its_releases_and_evidence(self):
        out = self.cts("defects", "--plugin", FAILING, "old").stdout
        self.assertIn("up to 1.11", out)
        self.assertIn("Evidence: selftest/e2e/failing.c", out)

    def test_unknown_ids(self):
        self.refused("rules", "AM-999", saying=["AM-999"])
        self.refused("defects", "--plugin", FAILING, "nope", saying=["nope", "other-build"])


if __name__ == "__main__":
    unittest.main()
