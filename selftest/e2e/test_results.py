"""The files of --output: what they hold, and that they survive a kill but no full disk."""

import csv
import json
import os
import resource
import signal
import subprocess
import unittest
from xml.etree import ElementTree

from harness import COMMAND, TIMEOUT
from scripted import HOSTILE, HOSTILE_TEXT, ScriptedTest

RENDERED = ("failures.csv", "junit.xml", "report.html")


class Files(ScriptedTest):
    def test_the_manifest_says_what_ran_on_what(self):
        env = {"UCT_CTS_EMULATION": "a toy", "UCX_SELF_SEG_SIZE": "4k", "LD_PRELOAD": "libm.so.6"}
        self.play(env=env)
        manifest = self.results()["manifest"]
        self.assertTrue(os.path.exists(manifest["ucx"]["path"]))
        self.assertRegex(manifest["ucx"]["version"], r"^1\.\d+")
        self.assertLessEqual({"build_id", "checks_parameters"}, set(manifest["ucx"]))
        self.assertEqual(manifest["ucx"]["settings"]["UCX_SELF_SEG_SIZE"], "4k")
        self.assertEqual(manifest["kernel"], os.uname().release)
        self.assertEqual(manifest["cpu"]["count"], os.cpu_count())
        self.assertIn("libm.so.6", manifest["preloaded"])
        self.assertIn("--tl=self", manifest["command"])
        self.assertIn(manifest["suite"], self.cts("--version").stdout)
        self.assertEqual(manifest["emulation"], "a toy")
        for name in RENDERED:
            self.assertIn("EMULATED", (self.out / name).read_text())

    def test_report_renders_the_same_again(self):
        self.play(status=1, first="fail", second="own", third="warn")
        paths = [self.out / name for name in RENDERED] + list((self.out / "logs").iterdir())
        self.assertEqual(len(paths), 6)
        before = [path.read_bytes() for path in paths]
        for path in paths:
            path.unlink()
        self.cts("report", self.out)
        self.assertEqual([path.read_bytes() for path in paths], before)

    def test_hostile_text_stays_text(self):
        self.play(status=1, first=HOSTILE)
        self.assertIn(HOSTILE_TEXT, self.cases()["first"]["reason"])
        name = f"=self/{HOSTILE[:-1].decode()}/scripted/../../../first"
        self.edit(self.out / "results.json", lambda r: r["cases"][0].update(name=name))
        self.cts("report", self.out)
        name = name.replace("\x07", "\\x07").replace("\x1b", "\\x1b")

        case = ElementTree.parse(self.out / "junit.xml").find(".//testcase")
        self.assertEqual(case.get("name"), name)
        self.assertIn(HOSTILE_TEXT, case.find("failure").get("message"))
        self.assertIn(HOSTILE_TEXT, case.find("system-out").text)
        with open(self.out / "failures.csv", newline="") as file:
            self.assertEqual(list(csv.reader(file)), [["'" + name, "fail"]])
        self.assertNotIn("<img", (self.out / "report.html").read_text())
        self.assertEqual({log.parent.name for log in self.tmp.rglob("*.log")}, {"logs"})

    def test_a_damaged_or_newer_file_is_named_as_such(self):
        self.play()
        path = self.out / "results.json"
        text = path.read_text()
        for damaged, cause in (
            (text[: len(text) // 2], "it is truncated"),
            (text.rstrip()[:-2], "it is truncated"),
            ("", "it is truncated"),
            (text.replace('"format": 1', '"format": 2'), "has format 2"),
            (text.replace('"status": "pass"', '"status": "fine"'), '"status" is none of'),
        ):
            path.write_text(damaged)
            self.refused("report", self.out, saying=[str(path), cause])
        self.refused("compare", path, path, saying=[cause])
        self.refused("run", *self.chosen, "--baseline", path, saying=[cause])

    def test_a_full_disk_is_an_error(self):
        for name in ("results.json", *RENDERED):
            with self.subTest(name):
                (self.tmp / name).mkdir()
                (self.tmp / name / f"{name}.new").symlink_to("/dev/full")
                done = self.play(into=name, status=2, first="fail")
                self.assertIn(f"{name}: No space left on device", done.stderr)
                self.assertFalse((self.tmp / name / name).exists())
                self.assertNotIn(" passed, ", done.stdout)

    def test_a_disk_that_fills_in_mid_run(self):
        def limit():
            signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
            resource.setrlimit(resource.RLIMIT_FSIZE, (room, room))

        self.play()
        room = (self.out / "journal.jsonl").stat().st_size - 100
        arguments = ["run", *self.chosen, "-o", self.out]
        self.refused(*arguments, env=self.env, preexec_fn=limit, saying=["cannot write", "journal"])
        self.assertFalse((self.out / "results.json").exists())


class Resume(ScriptedTest):
    def stop_in_second(self, number):
        self.set_scripts(first="fail", second="hang")
        with subprocess.Popen(
            [COMMAND, "run", *self.chosen, "-o", self.out],
            stdout=subprocess.DEVNULL,
            env={**os.environ, **self.env},
        ) as run:
            self.wait_until("the second case", lambda: not (self.tmp / "second").exists())
            run.send_signal(number)
            run.wait(TIMEOUT)

    def test_after_a_kill_the_running_case_is_marked(self):
        self.stop_in_second(signal.SIGKILL)
        self.refused("report", self.out, saying=["--resume"])
        with open(self.out / "journal.jsonl", "a") as journal:
            journal.write('{"name": "torn by a reb')
        # The first case would pass now, if it ran again.
        self.play("--resume", status=1)
        self.assertEqual(self.statuses(), ["fail", "crash", "pass"])
        self.assertTrue(self.cases()["second"]["interrupted"])
        self.assertTrue(self.results()["complete"] and self.results()["resumed"])

    def test_after_ctrl_c_the_running_case_runs_again(self):
        self.stop_in_second(signal.SIGINT)
        self.assertIn("stopped before its last case", (self.out / "junit.xml").read_text())
        self.play("--resume", status=1)
        self.assertEqual(self.statuses(), ["fail", "pass", "pass"])

    def test_another_run_is_not_resumed(self):
        self.assertIn("nothing to resume", self.play("--resume", status=2).stderr)
        self.play()
        self.assertIn("another seed", self.play("--resume", "--seed=9", status=2).stderr)
        self.assertEqual(self.statuses(), ["pass"] * 3)


class Compare(ScriptedTest):
    def test_verdicts_capabilities_and_manifest(self):
        def change(results):
            results["manifest"]["kernel"] = "0.99"
            own = next(r for r in results["manifest"]["resources"] if r["selected"])
            own["capabilities"].append("telepathy")

        self.play(into="before", status=1, first="fail")
        self.assertIn("0 worse, 0 better", self.cts("compare", *[self.tmp / "before"] * 2).stdout)
        self.edit(self.tmp / "before/results.json", change)
        self.play(status=1, second="crash", third="skip")
        out = self.cts("compare", self.tmp / "before", self.out / "results.json", status=1).stdout
        self.assertIn("kernel: 0.99 -> ", out)
        self.assertIn("capabilities: lost telepathy", out)
        self.assertRegex(out, r"Better\n +\S+/first: fail -> pass\n")
        self.assertRegex(out, r"Worse\n +\S+/second: pass -> crash.*\n +\S+/third: pass -> skip")

    def test_performance_beyond_the_tolerance(self):
        def figures(name, *latencies):
            rows = [
                {"test": "put", "size": 8 << i, "latency_us": us, "bandwidth_gbs": 1 / us}
                for i, us in enumerate(latencies)
            ]
            return self.write(name, json.dumps({"format": 1, "manifest": {}, "rows": rows}))

        out = self.cts("compare", figures("a", 1, 1, 1), figures("b", 1.05, 2, 0.5)).stdout
        self.assertNotIn("size 8:", out)
        self.assertRegex(out, r"slower .*size 16: 1 -> 2 us \(\+100%\)")
        self.assertRegex(out, r"faster .*size 32: ")


if __name__ == "__main__":
    unittest.main()
