"""`doctor` says what UCP picks, names the layer at fault, and tries its remedy."""

import json
import unittest

from harness import FAULTS, CommandTest


class Doctor(CommandTest):
    def doctor(self, *args, status, host=None, **env):
        # Debian 12's shared memory has wrong atomics, which this setting avoids.
        said = self.cts("doctor", *args, status=status, under=host or self.own_host(),
                        env={"UCX_ATOMIC_MODE": "device", **env}).stdout
        self.assertLessEqual(len(said.splitlines()), 40)
        self.assertIn("Applications work" if status == 0 else "NOT safe", said)
        return said

    def test_says_what_is_picked_and_why_not_the_rest(self):
        said = self.doctor("--output", self.tmp / "out", status=0, UCX_TLS="tcp,self")
        self.assertIn("host memory within a host: tcp/lo (messages", said)
        self.assertRegex(said, "posix/memory.*: UCX_TLS or a list of devices leaves it out")
        self.assertRegex(said, "tcp-connect-back-during-put .* Tried: the exchanges still pass")
        self.assertNotIn("mm-", said)
        self.assertEqual([case["status"] for case in self.results()["cases"]], 5 * ["pass"])
        self.assertIn("Applications work here.", self.results()["doctor"])
        self.assertTrue((self.tmp / "out/report.html").exists())

    def test_names_debians_wrong_atomics(self):
        ucx = json.loads(self.cts("devices", "--json").stdout)["ucx"]
        if ucx["build_id"] != "3a16b6fd784e16e8791113e2c5d3e934eb595370":
            self.skipTest("needs the UCX of Debian 12")
        said = self.cts("doctor", status=1, under=self.own_host()).stdout
        self.assertIn("FAILED atomics", said)
        self.assertIn("known defect debian12-fetch-bitwise", said)
        self.assertIn("remedy: set UCX_ATOMIC_MODE=device. Tried: each exchange then passes", said)

    def test_blames_one_transport(self):
        said = self.doctor(status=1, LD_PRELOAD=FAULTS, UCT_FAULT="longest_bcopy_flips_a_bit",
                           UCX_TLS="tcp")
        self.assertIn("layer: the transport tcp, as tcp/lo/am/sizes/bcopy shows", said)

    def test_blames_ucp_if_the_uct_cases_pass(self):
        said = self.doctor(status=1, LD_PRELOAD=FAULTS, UCT_FAULT="open_refuses_parameters_of_ucp")
        self.assertIn("layer: UCP", said)

    def test_blames_a_setting(self):
        said = self.doctor(status=1, UCX_TLS="self", UCX_RNDV_TRESH="1k")
        self.assertIn("did you mean UCX_RNDV_THRESH?", said)
        self.assertIn("layer: the host, by a setting\n  remedy: remove UCX_TLS=self.", said)

    def test_blames_a_limit_and_finds_a_way_around(self):
        said = self.doctor(status=1, host=self.own_host(shm="4m"), UCX_POSIX_SHM_MIN_SIZE="1",
                           UCX_TLS="posix,tcp")
        self.assertRegex(said, "FAILED .*/dev/shm has room for only 4 MiB")
        self.assertIn("layer: the host\n  remedy: ", said)

    def test_a_warning_of_ucx_is_no_failure(self):
        said = self.doctor(status=0, UCX_NET_DEVICES="mlx5_9:1")
        self.assertRegex(said, "UCX warns: .*mlx5_9:1.* not available")

    def test_wrong_use(self):
        self.refused("doctor", "--tl", "tcp", saying=["no option"])
        self.refused("doctor", "--output", "/proc/nowhere", under=self.own_host(), saying=["/proc/nowhere"])


if __name__ == "__main__":
    unittest.main()
