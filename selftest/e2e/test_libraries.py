"""The command loads the libraries that it was built with, or says that it has not.

It also survives a component of UCX that cannot be listed.
"""

import shutil
import subprocess
import unittest
from pathlib import Path

from harness import BUILD, SOURCE, CommandTest

ONE_CASE = ["run", "--tl=self", "--filter=*/iface/attributes"]


class Libraries(CommandTest):
    def copy_of_ucx(self):
        """Gives the environment that brings a copy of libuct."""
        self.cts(*ONE_CASE, "-o", self.tmp / "out")
        self.own = Path(self.results()["manifest"]["ucx"]["path"])
        shutil.copy(self.own, self.tmp / "libuct.so.0")
        return {"LD_LIBRARY_PATH": str(self.tmp)}

    def test_another_copy_is_named(self):
        self.assertNotIn("not the copies", self.cts(*ONE_CASE).stdout)
        said = self.cts(*ONE_CASE, env=self.copy_of_ucx()).stdout
        self.assertIn(f"built with: {self.tmp}/libuct.so.0", said)

    def test_the_copy_that_open_mpi_brings_is_left_out(self):
        env = {**self.copy_of_ucx(), "OMPI_COMM_WORLD_SIZE": "1"}
        self.assertIn("not the copies", self.cts(*ONE_CASE, "--one-host", env=env).stdout)
        (self.tmp / "libopen-pal.so.80").touch()
        said = self.cts(*ONE_CASE, "--one-host", env=env).stdout
        self.assertNotIn("not the copies", said)
        self.assertIn(f"({self.own})", said)

    def test_a_component_that_crashes_costs_only_itself(self):
        env = {"LD_PRELOAD": str(BUILD / "selftest/e2e/bad_component.so")}
        cases = self.run_cases("--filter=*/iface/attributes", env=env, status=1)
        statuses = {case["transport"]: case["status"] for case in cases.values()}
        self.assertEqual((statuses["sysv"], statuses["posix"]), ("crash", "pass"))
        self.assertIn("its component sysv", " ".join(self.results()["manifest"]["notices"]))

    def test_the_manifest_has_the_version_and_its_commit(self):
        self.cts(*ONE_CASE, "-o", self.tmp / "out")
        version = self.cts("--version").stdout.split()[1]
        self.assertRegex(version, r"^[\d.]+\+([\da-f]{7,}(-dirty)?|unknown)$")
        self.assertEqual(self.results()["manifest"]["suite"], version)

    def test_configuring_refuses_a_ucx_that_is_not_there(self):
        (self.tmp / "ucx.pc").write_text(
            f"libdir={self.tmp}/lib\nincludedir={self.tmp}/include\n"
            "Name: ucx\nDescription: ucx\nVersion: 1.22.0\n"
        )
        for mark, cause in (("none", "which is not there"), ("config.status", "is a build tree")):
            (self.tmp / mark).touch()
            setup = ["meson", "setup", self.tmp / f"{mark}.build", SOURCE]
            done = subprocess.run(
                [*setup, f"-Dpkg_config_path={self.tmp}"], capture_output=True, text=True
            )
            self.assertNotEqual(done.returncode, 0)
            self.assertIn(cause, done.stdout)


if __name__ == "__main__":
    unittest.main()
