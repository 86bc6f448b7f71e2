"""What a red run tells its reader: few causes, stacks, and a last screen that fits."""

import re
import subprocess
import unittest

from harness import BUILD, COMMAND, CommandTest

AREAS = [f"--filter=*/{area}/*" for area in ("iface", "am/sizes", "rma", "fence")]


def faulty(name):
    return {"LD_PRELOAD": str(BUILD / "subprojects/faults/libuct-faults.so"), "UCT_FAULT": name}


class Causes(CommandTest):
    def run_under(self, fault, *args):
        output = ("--output", self.tmp / "out")
        done = self.cts("run", "--tl=posix", *output, *args, env=faulty(fault), status=1)
        self.said = done.stdout
        self.red = [c for c in self.results()["cases"] if c["status"] in ("fail", "crash", "timeout")]
        return self.results()["causes"]

    def test_one_wrong_operation_is_one_cause_whose_command_repeats_it(self):
        (cause,) = self.run_under("put_short_loses_ninth_byte", *AREAS)
        self.assertRegex(cause["summary"], r"all put_short, (all|\d+) at length 9")
        self.assertEqual(sorted(cause["cases"]), sorted(case["name"] for case in self.red))
        self.assertEqual(cause["cases"][0], "posix/memory/rma/put_bounds/short")
        self.assertIn(cause["again"], "\n".join(self.said.splitlines()[-40:]))

        again = cause["again"].replace(" uct-cts run", f" {COMMAND} run")
        self.assertEqual(subprocess.run(again, shell=True, capture_output=True).returncode, 1)

    def test_an_iface_that_aborts_is_one_result_with_its_stack(self):
        (cause,) = self.run_under("open_aborts")
        (crash,) = self.red
        self.assertEqual(crash["facts"]["library"], "libuct-faults")
        self.assertRegex("\n".join(crash["stack"]), "abort_in_open|libuct-faults")
        self.assertGreater(cause["not_run"], 500)
        last_case = max(i for i, line in enumerate(self.said.splitlines()) if re.match("SKIP ", line))
        self.assertLess(len(self.said.splitlines()) - last_case, 60)

    def test_a_null_slot_is_named_once_whatever_the_filters(self):
        for filters in (AREAS, ["--filter=*/rma/*"]):
            (cause,) = self.run_under("put_short_slot_is_null", *filters)
            self.assertEqual(len(self.red), 1)
            self.assertIn("ep_put_short", cause["reason"])
            self.assertGreater(cause["not_run"], 5)


class Defects(CommandTest):
    def test_a_transport_has_the_defects_of_its_families(self):
        self.assertIn("mm-length-16-bits", self.cts("defects", "--tl=xpmem").stdout)
        self.assertIn("rc-ignores-peer-check", self.cts("defects", "--tl=dc_mlx5").stdout)
        self.assertNotIn("mm-length", self.cts("defects", "--installed", "--tl=tcp").stdout)

    def test_former_ids_are_explained(self):
        self.assertIn("## iov-stride-ignored", self.cts("defects", "verbs-stride-ignored").stdout)
        self.assertIn("FLUSH-11", self.cts("defects", "tcp-sends-after-cancel").stdout)


if __name__ == "__main__":
    unittest.main()
