"""A problem of the host is `broken` or a skip, with its cause, and never the transport's failure."""

import contextlib
import os
import signal
import subprocess
import time
import unittest

from harness import BUILD, COMMAND, TIMEOUT, CommandTest

GREEDY = BUILD / "selftest/e2e/greedy.so"
SANITIZED = "-fsanitize=address" in (BUILD / "build.ninja").read_text()


def signal_session(session, number):
    for pid in map(int, filter(str.isdigit, os.listdir("/proc"))):
        with contextlib.suppress(ProcessLookupError):
            if os.getsid(pid) == session:
                os.kill(pid, number)


class HostTest(CommandTest):
    def check(self, glob, verdict, cause, *args, **options):
        """Each case that matches must get the verdict, with the cause in its reason."""
        cases = self.run_cases("--filter", glob, *args, status=None, **options)
        for case in cases.values():
            self.assertEqual(case["status"], verdict, case)
            self.assertIn(cause, case["reason"])


class Limits(HostTest):
    def test_what_does_not_fit_dockers_shm_skips(self):
        cases = self.run_cases("--filter", "posix/*/collective/many_ranks/am", "--jobs", 16,
                               "--filter", "posix/*/am/sizes/*", under=self.own_host(shm="64m"))
        crowd = cases["posix/memory/collective/many_ranks/am"]
        self.assertEqual((crowd["status"], crowd["finding"]), ("skip", "host-limit"))
        self.assertIn("--shm-size", crowd["reason"])
        self.assertEqual(cases["posix/memory/am/sizes/bcopy"]["status"], "pass")
        self.assertIn("64 MiB", self.results()["manifest"]["host_problems"]["shm"])

    def test_a_tiny_shm_is_named(self):
        done = self.cts("run", "--tl", "posix", "--filter", "*/am/ids", status=None,
                        under=self.own_host(shm="4m"))
        self.assertIn(done.returncode, (1, 2))
        self.assertIn("--shm-size", done.stdout + done.stderr)
        self.assertNotIn("FAIL ", done.stdout)

    def test_a_real_failure_stays_one_on_a_small_host(self):
        self.check("self/*/greedy/patient", "timeout", "the test", "--plugin", GREEDY,
                   "--timeout", 1, under=self.own_host(shm="64m"), cwd=self.tmp)

    def test_sysv_limits(self):
        for name, value in ("shmmax", 1000000), ("shmall", 100), ("shmmni", 1):
            with self.subTest(name):
                host = self.own_host(f"echo {value} >/proc/sys/kernel/{name} || exit 77")
                if self.cts("--version", under=host, status=None).returncode == 77:
                    self.skipTest("this user cannot set the limits of an IPC namespace")
                self.check("sysv/*/am/ids", "broken", f"kernel.{name}", under=host)

    @unittest.skipIf(SANITIZED, "ASan needs terabytes of address space")
    def test_address_space(self):
        host = [*self.own_host(), "prlimit", "--as=300000000"]
        self.check("sysv/*/ep/many_endpoints", "skip", "ulimit -v", under=host)
        self.check("posix/*/rma/huge/put*", "skip", "", "--tier", "full", under=host)

    def test_open_files(self):
        host = [*self.own_host(), "prlimit", "--nofile=20"]
        self.check("tcp/lo/collective/many_ranks/am", "skip", "ulimit -n", under=host)

    @unittest.skipIf(os.geteuid() != 0, "needs a user that has no other processes")
    def test_processes(self):
        os.chmod(self.tmp, 0o777)
        host = [*self.own_host(), "prlimit", "--nproc=6", "setpriv", "--reuid=54321",
                "--inh-caps=+dac_read_search", "--ambient-caps=+dac_read_search"]
        self.check("tcp/lo/collective/many_ranks/am", "skip", "ulimit -u", under=host)


class Settings(HostTest):
    def test_an_invalid_value(self):
        self.check("tcp/lo/am/ids", "broken", "UCX_TCP_TX_SEG_SIZE=banana",
                   env={"UCX_TCP_TX_SEG_SIZE": "banana", "UCX_TCP_MAX_POLL": "4"})
        self.check("self/*/ucp/worker", "broken", "UCX_MAX_EAGER_RAILS=banana is invalid",
                   env={"UCX_MAX_EAGER_RAILS": "banana"})

    def test_a_value_that_the_transport_refuses(self):
        self.check("posix/*/am/ids", "broken", "--config FIFO_SIZE=3", "--config", "FIFO_SIZE=3")

    def test_a_value_in_a_file(self):
        (self.tmp / "ucx.conf").write_bytes(b"# Ours\r\n\r\nUCX_MM_FIFO_SIZE = 3\r\n")
        self.check("posix/*/am/ids", "broken", "UCX_MM_FIFO_SIZE=3,", cwd=self.tmp)

    def test_misspelt_and_ignored_variables_get_notices(self):
        env = {"UCX_TSL": "tcp", "UCX_TLS": "tcp", "UCX_SYSV_FIFO_SIZE": "64", "UCX_FOO": "1"}
        said = self.cts("run", "--filter", "self/*/am/ids", env=env).stdout
        self.assertIn("UCX ignores UCX_TSL; did you mean UCX_TLS?", said)
        self.assertIn("UCX ignores UCX_FOO: nothing", said)
        self.assertIn("this command ignores UCX_TLS", said)
        self.assertNotIn("FIFO_SIZE", said)

    def test_a_setting_on_which_ucx_aborts(self):
        self.refused("devices", env={"UCX_LOG_FILE": "/nonexistent/x"},
                     saying=["/nonexistent/x", "UCX aborted"])

    def test_one_host_overrides_a_launcher(self):
        for name in "SLURM_STEP_NUM_TASKS", "PMI_SIZE", "PMIX_NAMESPACE":
            self.cts("list", "--tl", "self", "--one-host", env={name: "8"})
        self.refused("list", env={"PMI_SIZE": "4"}, saying=["--one-host"])

    def test_a_wrapper_that_is_not_there(self):
        self.check("self/*/am/ids", "broken", "--wrap", "--wrap", "/nonexistent")

    def test_require_spares_what_the_filter_leaves_out(self):
        cases = self.run_cases("--require", "rocm", "--filter", "self/*/am/ids", status=1)
        self.assertEqual({case["transport"] for case in cases.values()}, {"self"})


class VanishedTransports(CommandTest):
    def test_loopback_is_down(self):
        host = self.own_host("ip link set lo down")
        for command in ["devices"], ["run", "--filter", "self/*/am/ids"]:
            self.assertIn("UCX does not offer tcp: the loopback device is down",
                          self.cts(*command, under=host).stdout)
        self.refused("run", "--tl", "tcp", under=host, saying=["ip link set lo up"])

    def test_a_module_is_left_out(self):
        self.assertRegex(self.cts("devices", env={"UCX_MODULES": "ib"}).stdout,
                         "UCX does not offer cma: .*UCX_MODULES")

    def test_a_plugin_does_not_load(self):
        (self.tmp / "libuct_acme.so.0").write_text("no library")
        self.assertIn("UCX does not offer acme: its module does not load",
                      self.cts("devices", env={"UCX_PLUGIN_PATH": str(self.tmp)}).stdout)


class Runs(HostTest):
    def start(self, *args, **options):
        process = subprocess.Popen([COMMAND, "run", "--output", self.tmp / "out", *args],
                                   cwd=self.tmp, stdout=subprocess.PIPE, text=True, **options)
        self.addCleanup(process.stdout.close)
        return process

    def start_patient(self, *args, **options):
        process = self.start("--plugin", GREEDY, "--filter", "self/*/greedy/patient", *args, **options)
        self.wait_until("the case", (self.tmp / "started").exists)
        return process

    def test_a_runaway_fails_its_case(self):
        self.check("self/*/greedy/runaway/*", "fail", "MiB of memory, and was ended",
                   "--plugin", GREEDY, "--rank-memory", 200, under=self.own_host())

    def test_a_suspended_run_goes_on(self):
        process = self.start_patient("--timeout", "6", start_new_session=True)
        signal_session(process.pid, signal.SIGSTOP)
        time.sleep(7)
        signal_session(process.pid, signal.SIGCONT)
        time.sleep(0.2)
        (self.tmp / "go").touch()
        self.assertEqual(process.wait(TIMEOUT), 0, process.stdout.read())

    def test_a_closed_pipe_leaves_results(self):
        process = self.start("--tl", "self,sysv", "--filter", "*/am/sizes/*")
        process.stdout.close()
        self.assertEqual(process.wait(TIMEOUT), -signal.SIGPIPE)
        self.assertFalse(self.results()["complete"])
        self.run_cases("--tl", "self,sysv", "--filter", "*/am/sizes/*", "--resume")

    def test_a_closed_output_is_no_obstacle(self):
        self.run_cases("--filter", "self/*/am/ids", under=["sh", "-c", '"$@" >&- <&-', "sh"])

    def test_an_interrupted_tap_run_bails_out(self):
        process = self.start_patient("--tap")
        process.send_signal(signal.SIGINT)
        said = process.communicate(timeout=TIMEOUT)[0]
        self.assertIn("\nBail out! interrupted\n", said)
        self.assertNotIn("\n1..", said)

    def test_results_are_not_compared_with_figures(self):
        self.run_cases("--filter", "self/*/am/ids")
        self.cts("perf", "--tl", "self", "--test", "am_lat", "--sizes", 8, "--output", self.tmp / "out")
        said = self.cts("compare", self.tmp / "out", self.tmp / "out/perf.json").stdout
        self.assertNotIn("worse", said)
        self.refused("compare", self.tmp / "out/results.json", self.tmp / "out/perf.json",
                     saying=["only the figures"])


if __name__ == "__main__":
    unittest.main()
