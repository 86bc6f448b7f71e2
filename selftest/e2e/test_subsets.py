"""Shards, exclusions and reruns run the right cases, and merged shards read as one run."""

import random
import unittest

from scripted import NAMES, ScriptedTest


class Subsets(ScriptedTest):
    def names(self, *options):
        return self.cts("list", "--tl=self,posix", *options).stdout.splitlines()

    def play_shards(self, count, *args, **scripts):
        for index in range(1, count + 1):
            self.play(f"--shard={index}/{count}", *args, into=f"s{index}", status=None, **scripts)
        return [self.tmp / f"s{index}" for index in range(1, count + 1)]

    def test_shards_share_out_each_case_once_and_evenly(self):
        whole = self.names()
        for count in random.Random(1).sample(range(2, 7), 2):
            shards = [self.names(f"--shard={i + 1}/{count}") for i in range(count)]
            self.assertEqual(sorted(sum(shards, [])), sorted(whole))
            self.assertLess(max(map(len, shards)), 1.25 * len(whole) / count)
            # A case stays in its shard whatever else is selected.
            some = self.names(f"--shard=1/{count}", "--filter=*/am/*")
            self.assertEqual(some, [name for name in shards[0] if "/am/" in name])

    def test_merged_shards_are_the_whole_run(self):
        # With more shards than cases, some are empty.
        shards = self.play_shards(5, first="fail", second="skip")
        self.cts("report", *reversed(shards), "-o", self.out, status=1)
        self.assertEqual(self.statuses(), ["fail", "skip", "pass"])
        self.assertTrue(self.results()["complete"])
        self.assertEqual(len(self.results()["causes"]), 1)
        self.assertRegex((self.out / "failures.csv").read_text(), r"^[^,]*/first,fail\n$")
        for shard in shards:
            self.cts("compare", self.out, shard)

    def test_a_missing_shard_is_red(self):
        shards = self.play_shards(3)
        self.cts("report", *shards, "-o", self.out)
        done = self.cts("report", shards[0], shards[2], "-o", self.out, status=1)
        self.assertIn("Shard 2/3 is missing", done.stdout)
        self.assertIn("<error", (self.out / "junit.xml").read_text())

    def test_for_jenkins_each_resource_is_a_package(self):
        self.cts("report", *self.play_shards(2), "-o", self.out, "--jenkins")
        self.assertRegex((self.out / "junit.xml").read_text(), r'classname="self/\w+\.scripted"')

    def test_shards_that_all_skip_are_no_pass(self):
        shards = self.play_shards(2, **dict.fromkeys(NAMES, "skip"))
        self.refused("report", *shards, "-o", self.out, saying=["no case could run"])

    def test_only_the_shards_of_one_run_are_merged(self):
        first, second = self.play_shards(2)
        for options, cause in (
            (["--shard=2/2", "--seed=2"], "another seed"),
            (["--shard=2/3"], "another number of shards"),
            (["--shard=2/2", "--exclude=*/first"], "other cases"),
            (["--shard=1/2"], "are both shard 1/2"),
            ([], "is no shard"),
        ):
            self.play(*options, into="odd")
            self.refused("report", first, self.tmp / "odd", "-o", self.out, saying=[cause])
        self.refused("report", first, second, "-o", second, saying=["overwrite"])
        self.refused("report", first, second, saying=["--output"])
        self.assertFalse(self.out.exists())

    def test_a_bad_shard_is_refused(self):
        for shard in ("0/2", "3/2", "1/0", "2", "a/b", "1/2/3", "1/1001"):
            self.refused("list", "--shard", shard, saying=["--shard"])

    def test_a_baseline_misses_only_what_is_selected(self):
        self.play(into="whole")
        for option in ("--shard=1/3", "--shard=2/3", "--exclude=*/second"):
            self.play(option, "--baseline", self.tmp / "whole")
        self.assertEqual(list(self.cases()), ["first", "third"])

    def test_an_exclusion_that_matches_nothing_or_all_is_reported(self):
        self.assertIn("matches no case", self.play("--exclude=second").stderr)
        self.assertIn("leaves no case", self.play("--exclude=*", status=2).stderr)

    def test_a_rerun_takes_the_red_cases_with_their_seed_and_settings(self):
        options = ["--seed=7", "--config", "SEG_SIZE=4k"]
        self.play(*options, into="old", status=1, first="crash", second="own")
        self.play("--rerun", self.tmp / "old")
        self.assertEqual(list(self.cases()), ["first"])
        self.assertEqual(self.results()["seed"], 7)
        self.assertIn("4k", self.results()["manifest"]["ucx"]["settings"].values())

        self.assertIn("nothing was red", self.play("--rerun", self.out, into="none").stderr)
        self.assertIn("overwrite", self.play("--rerun", self.out, status=2).stderr)
        self.refused("run", "--rerun", self.tmp / "old", saying=["scripted/first", "--plugin"])

    def test_quiet_prints_only_what_is_red(self):
        said = self.play("--quiet", status=1, first="fail", second="skip").stdout
        lines = [line.split()[0] for line in said.splitlines() if "/scripted/" in line]
        self.assertEqual([word for word in lines if word.isupper()], ["FAIL"])
        self.assertIn("1 passed, 1 failed", said)


if __name__ == "__main__":
    unittest.main()
