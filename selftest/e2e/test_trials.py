"""How trials are chosen and merged, with the plugin trials.c; and ranks behind a boundary."""

import shlex
import subprocess
import unittest

from harness import BUILD, CommandTest

PLUGIN = str(BUILD / "selftest/e2e/trials.so")
ALL = [f"t {number:02}" for number in range(20)]


class TrialsTest(CommandTest):
    def play(self, *args, status=0, **env):
        """Gives the case, and the trials that ran."""
        ran = self.tmp / "ran"
        ran.write_text("")
        chosen = ["--plugin", PLUGIN, "--tl=self", "--filter=*/trials/*"]
        cases = self.run_cases(*chosen, *args, status=status, env={"RAN": str(ran), **env})
        (case,) = cases.values()
        return case, ran.read_text().splitlines()

    def test_the_seed_chooses_the_sample(self):
        samples = [self.play("--seed", seed)[1] for seed in (1, 1, 2, 3)]
        self.assertEqual([len(set(sample)) for sample in samples], [4] * 4)
        self.assertEqual(samples[0], samples[1])
        self.assertEqual(len({tuple(sample) for sample in samples}), 3)

    def test_the_full_tier_runs_each_once(self):
        case, ran = self.play("--tier=full")
        self.assertEqual(sorted(ran), ALL)
        self.assertEqual(case["trials"], {"listed": 20, "run": 20, "skipped": 0, "failed": []})

    def test_a_failure_names_its_trial_and_how_to_repeat_it(self):
        case, _ = self.play("--trial=*", FAILING="*13", status=1)
        self.assertEqual((case["status"], case["facts"]["trial"]), ("fail", "t_13"))
        self.assertEqual(shlex.split(case["again"])[-2:], ["--trial", "t 13"])
        self.assertEqual(self.play("--trial", "t 13", FAILING="*13", status=1)[1], ["t 13"])

    def test_a_known_defect_hides_no_other_trial(self):
        case, ran = self.play("--tier=full", KNOWN="t?0*", FAILING="*17", status=1)
        self.assertEqual((case["status"], case["defects"]), ("fail", ["trials-known"]))
        self.assertEqual((len(ran), len(case["trials"]["failed"])), (20, 11))

    def test_three_new_failures_end_the_case(self):
        self.assertEqual(len(self.play("--tier=full", FAILING="*", status=1)[1]), 3)

    def test_a_glob_that_selects_nothing_is_no_pass(self):
        case, ran = self.play("--trial=none", status=None)
        self.assertEqual((case["status"], case["finding"], ran), ("skip", "no-trial", []))


class BoundaryTest(CommandTest):
    def test_a_wrapped_rank_that_is_unreachable_is_not_red(self):
        wrap = ["unshare", "--user", "--map-root-user", "--ipc"]
        if subprocess.run([*wrap, "true"], check=False).returncode != 0:
            self.skipTest("user namespaces are not allowed")
        cases = self.run_cases(
            "--tl=sysv,tcp", "--filter=*/am/sizes/short", "--wrap", " ".join(wrap), status=None
        )
        self.assertEqual(cases["sysv/memory/am/sizes/short"]["status"], "skip")
        self.assertEqual(cases["tcp/lo/am/sizes/short"]["status"], "pass")


if __name__ == "__main__":
    unittest.main()
