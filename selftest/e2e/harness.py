"""What the end-to-end tests share: a scratch folder and ways to run the command."""

import json
import os
import subprocess
import tempfile
import time
import unittest
from pathlib import Path

SOURCE = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ.get("UCT_CTS_BUILD", SOURCE / "build")).resolve()
COMMAND = os.environ.get("UCT_CTS", str(BUILD / "uct-cts"))

# Cases that crash, hang and leak on purpose, in the area "failing".
FAILING = str(BUILD / "selftest/e2e/failing.so")

FAULTS = str(BUILD / "subprojects/faults/libuct-faults.so")

# Bounds a test that hangs; nothing is judged by it.
TIMEOUT = 300


def ucx_flags():
    """The compiler's flags for the UCX of this build, and nothing of the suite."""
    found = json.loads((BUILD / "meson-info/intro-dependencies.json").read_text())
    ucx = next(package for package in found if package["name"] == "ucx")
    folders = [os.path.dirname(arg) for arg in ucx["link_args"] if arg.endswith(".so")]
    return ucx["compile_args"] + [f"{how}{folders[0]}" for how in ("-L", "-Wl,-rpath,")]


class CommandTest(unittest.TestCase):
    def setUp(self):
        scratch = tempfile.TemporaryDirectory()
        self.addCleanup(scratch.cleanup)
        self.tmp = Path(scratch.name)

    def cts(self, *args, status=0, env=None, under=(), **options):
        """Runs the command and checks its exit status, unless that is None."""
        done = subprocess.run(
            [*under, COMMAND, *map(str, args)],
            capture_output=True,
            text=True,
            timeout=TIMEOUT,
            env={**os.environ, **(env or {})},
            check=False,
            **options,
        )
        if status is not None:
            self.assertEqual(done.returncode, status, done.stdout[-3000:] + done.stderr)
        return done

    def own_host(self, setup=":", shm="1g"):
        """What to run the command `under` for a host of its own, with only loopback."""
        user = [] if os.geteuid() == 0 else ["--map-root-user"]
        unshare = ["unshare", *user, "--net", "--mount", "--ipc", "sh", "-ec"]
        script = f"PATH=$PATH:/sbin; ip link set lo up; mount -t tmpfs -o size={shm} none /dev/shm"
        if subprocess.run([*unshare, script], capture_output=True, check=False).returncode != 0:
            self.skipTest("needs namespaces and iproute2")
        return [*unshare, f'{script}; {setup}; exec "$@"', "sh"]

    def refused(self, *args, saying=(), **options):
        """Checks for exit status 2 and for these words in the error."""
        done = self.cts(*args, status=2, **options)
        for words in saying:
            self.assertIn(words, done.stderr)
        return done

    def results(self, folder=None):
        return json.loads(((folder or self.tmp / "out") / "results.json").read_text())

    def run_cases(self, *args, **options):
        """Runs `uct-cts run`, and gives its cases by name."""
        self.cts("run", "--output", self.tmp / "out", *args, **options)
        return {case["name"]: case for case in self.results()["cases"]}

    def wait_until(self, what, condition):
        deadline = time.monotonic() + TIMEOUT
        while not condition():
            self.assertLess(time.monotonic(), deadline, f"gave up waiting for {what}")
            time.sleep(0.01)
