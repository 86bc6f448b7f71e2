"""Against a baseline only what got worse is red; retries only tell flaky from steady."""

import os
import unittest

from scripted import ScriptedTest

ANY = "self/*/scripted/"


class Baseline(ScriptedTest):
    def test_the_same_failures_are_green_in_either_format(self):
        scripts = {"first": "fail", "second": "crash"}
        self.play(into="before", status=1, **scripts)
        for name in ("before", "before/results.json", "before/failures.csv"):
            with self.subTest(name):
                self.play("--baseline", self.tmp / name, **scripts)
                self.assertEqual(self.statuses(), ["known", "known", "pass"])
        # A run's files can replace the baseline that it was judged by.
        self.assertEqual(
            (self.out / "failures.csv").read_text(), (self.tmp / "before/failures.csv").read_text()
        )
        self.play("--baseline", self.out / "results.json", **scripts)
        self.play("--baseline", self.tmp / "before", "--strict", status=1, **scripts)

    def test_what_got_worse_is_red(self):
        self.play(into="before", status=1, first="fail")
        worse = {"first": "crash", "second": "fail", "third": "skip"}
        self.play("--baseline", self.tmp / "before", status=1, **worse)
        self.assertEqual(self.statuses(), ["crash", "fail", "fail"])
        self.assertIn("passed in the baseline, and now skips", self.cases()["third"]["reason"])

    def test_a_missing_case_is_red_unless_the_options_leave_it_out(self):
        def add(results):
            case = results["cases"][0]
            results["cases"] += [
                {**case, "name": case["name"].replace("first", "gone")},
                {**case, "name": case["name"].replace("scripted/", "unselected/")},
            ]

        self.play(into="before")
        self.edit(self.tmp / "before/results.json", add)
        self.play("--baseline", self.tmp / "before", status=1)
        self.assertEqual(list(self.cases()), ["first", "second", "third", "gone"])
        self.assertIn("is missing from this run", self.cases()["gone"]["reason"])

    def test_mem_leaves_out_the_cases_on_other_memory(self):
        for memory in ("cuda", "cuda_to_cuda", "host_to_rocm_managed"):
            with self.subTest(memory):
                path = self.write("expected.csv", f"{ANY}first/{memory},pass\n")
                self.play("--baseline", path, "--mem=host")
                self.play("--baseline", path, status=1)

    def test_fixed_and_unmatched_lines_are_reported(self):
        path = self.write("expected.csv", f"{ANY}first,fail\n{ANY}nothing,fail\n")
        out = self.play("--baseline", path).stdout
        self.assertRegex(out, r"Fixed: \S+/scripted/first now passes")
        self.assertIn(f"{ANY}nothing matches no case", out)

    def test_a_renamed_device_is_the_same_device(self):
        self.play(into="before", status=1, first="fail")
        path, device = self.tmp / "before/results.json", self.cases(self.tmp / "before")["first"]["device"]
        text = path.read_text().replace(f"self/{device}/", "self/old0/")
        path.write_text(text.replace(f'"device": "{device}"', '"device": "old0"'))
        self.assertIn("self/old0 stands for", self.play("--baseline", path, first="fail").stdout)

    def test_a_file_as_a_spreadsheet_saves_it(self):
        rows = ["\ufeffStatus;Name;Ticket", ";;", "# Ours", f'Fail;"{ANY}first";7', "CRASH; */sec* ;8"]
        self.play("--baseline", self.write("b.csv", "\r\n".join(rows)), first="x", second="crash")
        self.assertEqual(self.statuses(), ["known", "known", "pass"])

    def test_a_malformed_line_is_refused_with_file_line_and_cause(self):
        for line, cause in {
            f"{ANY}second": "expected `name,status`",
            f"{ANY}second,feil": "there is no status 'feil'",
            "second,fail": "not a case name",
            f"{ANY}first,crash": "line 2 gives",
            f'"{ANY}second,fail': "a quote is opened and not closed",
        }.items():
            with self.subTest(line):
                path = self.write("b.csv", f"# Ours\n{ANY}first,fail\n{line}\n")
                self.refused("run", *self.chosen, "--baseline", path, saying=["b.csv:3: ", cause])
        path = self.write("b.csv", f"{ANY}first,fail\n".encode("utf-16"))
        self.refused("run", *self.chosen, "--baseline", path, saying=["b.csv:1: ", "UTF-8"])

    def test_a_file_over_the_limit_is_refused_unread(self):
        for name, limit in (("b.csv", 16), ("b.json", 1024)):
            path = self.write(name, "no line of this would do\n")
            os.truncate(path, (limit << 20) + 1)
            self.refused("run", *self.chosen, "--baseline", path, saying=[f"limit of {limit} MiB"])


class Retries(ScriptedTest):
    def test_flaky_stays_red(self):
        self.play("--retries=2", status=1, first="flaky", second="fail")
        self.assertEqual(self.statuses(), ["fail", "fail", "pass"])
        told = [(case.get("flaky"), case.get("retries")) for case in self.cases().values()]
        self.assertEqual(told, [(True, 1), (False, 2), (None, None)])

    def test_a_baseline_does_not_excuse_a_flaky_failure(self):
        path = self.write("b.csv", f"{ANY}first,fail\n{ANY}second,fail\n")
        self.play("--retries=1", "--baseline", path, status=1, first="flaky", second="fail")
        self.assertEqual(self.statuses(), ["fail", "known", "pass"])


if __name__ == "__main__":
    unittest.main()
