"""However a run ends, it leaves no process and no shared memory behind."""

import os
import signal
import subprocess
import unittest
from pathlib import Path

from harness import COMMAND, TIMEOUT, CommandTest
from test_verdicts import PREFIX, select


def is_alive(pid):
    try:
        return Path(f"/proc/{pid}/stat").read_text().rsplit(")")[-1].split()[0] != "Z"
    except OSError:
        return False


def sysv_segments():
    lines = Path("/proc/sysvipc/shm").read_text().splitlines()
    return [line.split()[1] for line in lines[1:]]


class Cleanup(CommandTest):
    def start(self, *args):
        """Starts a run, and waits until a rank hangs with segments and a child."""
        note = self.tmp / "note"
        run = subprocess.Popen(
            [COMMAND, "run", "--jobs=1", "--output", self.tmp / "out", *args]
            + select("passes", "hangs_with_segments"),
            stdout=subprocess.DEVNULL,
            env={**os.environ, "FAILING_IDS": str(note)},
            start_new_session=True,
        )
        self.addCleanup(run.wait)
        self.addCleanup(run.kill)
        self.wait_until("the rank", lambda: note.exists() and note.read_text().endswith("\n"))
        name, self.segment, *self.pids = note.read_text().split()
        self.file = Path("/dev/shm" + name)
        return run

    def check_nothing_is_left(self):
        self.wait_until("the processes", lambda: not any(map(is_alive, self.pids)))
        self.assertFalse(self.file.exists())
        self.assertNotIn(self.segment, sysv_segments())

    def test_ctrl_c_writes_the_results_so_far(self):
        run = self.start()
        self.assertTrue(self.file.exists())
        self.assertIn(self.segment, sysv_segments())
        os.killpg(run.pid, signal.SIGINT)
        self.assertEqual(run.wait(TIMEOUT), -signal.SIGINT)
        self.assertFalse(any(map(is_alive, self.pids[:2])))
        self.check_nothing_is_left()
        self.assertEqual([case["name"] for case in self.results()["cases"]], [PREFIX + "passes"])
        self.assertFalse(self.results()["complete"])

    def test_a_killed_runner_keeps_earlier_results_whole(self):
        self.run_cases(*select("passes", "warns"))
        earlier = (self.tmp / "out/results.json").read_text()
        os.killpg(self.start().pid, signal.SIGKILL)
        self.check_nothing_is_left()
        self.assertFalse((self.tmp / "out/results.json").exists())
        self.assertEqual((self.tmp / "out/results.json.old").read_text(), earlier)

    def test_a_timeout(self):
        self.assertEqual(self.start("--timeout=3").wait(TIMEOUT), 1)
        self.check_nothing_is_left()


if __name__ == "__main__":
    unittest.main()
