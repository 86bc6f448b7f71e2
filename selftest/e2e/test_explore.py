"""`uct-cts explore` finds a seeded fault, shrinks it, and hands over a reproducer."""


import os
import subprocess
import unittest

from harness import BUILD, TIMEOUT, CommandTest, ucx_flags

FAULTY = {
    "LD_PRELOAD": str(BUILD / "subprojects/faults/libuct-faults.so"),
    "UCT_FAULT": "put_short_loses_ninth_byte",
}
HEAD = "uct-cts-sequence 1\ntransport self\ndevice memory\nranks 1\n"
STEPS = "connect ep=0 rank=0 peer=0\npost ep=0 op=put_short length=9\nend\n"
REJECTION = (
    "uct-cts-sequence 1\ntransport tcp\ndevice lo\nranks 2\n"
    "listen rank=1\ndial ep=0 rank=0 peer=1\nrequest ep=0\nreject ep=1\nend\n"
)


class Explore(CommandTest):
    def replay(self, text, **options):
        path = self.tmp / "steps.seq"
        path.write_bytes(text.encode())
        return self.cts("explore", "--replay", path, **options)

    def assert_program_shows(self, source, fault):
        program = self.tmp / "reproducer"
        compiler = [os.environ.get("CC", "cc"), "-Wall", "-Werror", source]
        libraries = ["-luct", "-lucs", "-lpthread", "-ldl"]
        subprocess.run([*compiler, "-o", program, *ucx_flags(), *libraries], check=True)
        for env, status in ((fault, 1), ({}, 0)):
            done = subprocess.run(program, env={**os.environ, **env}, timeout=TIMEOUT)
            self.assertEqual(done.returncode, status)

    def test_a_connection_manager_gets_a_program_too(self):
        out = self.tmp / "out"
        fault = {**FAULTY, "UCT_FAULT": "rejection_reads_as_unreachable"}
        path = self.tmp / "steps.seq"
        path.write_text(REJECTION)
        self.cts("explore", "--replay", path, "--output", out, status=1, env=fault)
        (finding,) = self.results()["cases"]
        self.assertEqual(finding["rules"], ["CM-07"])
        self.assert_program_shows(out / finding["program"], fault)

    def test_a_fault_is_shrunk_to_a_program_that_shows_it(self):
        out = self.tmp / "out"
        search = ["--tl", "self", "--seed", 1, "--duration", TIMEOUT, "--fail-fast"]
        self.cts("explore", *search, "--output", out, status=1, env=FAULTY)
        (finding,) = [c for c in self.results()["cases"] if c["status"] in ("fail", "timeout")]
        self.assertTrue(finding["name"].endswith("/explore/connect+put_short"), finding)
        self.assertEqual(finding["rules"], ["RMA-14"])
        self.assertIn("op=put_short length=9", finding["sequence"])

        self.cts("explore", "--replay", out / finding["replay"], status=1, env=FAULTY)
        self.cts("explore", "--replay", out / finding["replay"])
        self.assert_program_shows(out / finding["program"], FAULTY)

    def test_a_finding_keeps_its_settings_and_has_a_short_program(self):
        out = self.tmp / "out"
        (self.tmp / "steps.seq").write_text(HEAD + STEPS)
        options = ["--replay", self.tmp / "steps.seq", "--config", "SEG_SIZE=4k", "-o", out]
        self.cts("explore", *options, status=1, env=FAULTY)
        (finding,) = self.results()["cases"]
        self.assertIn("config SEG_SIZE=4k", (out / finding["replay"]).read_text())
        program = (out / finding["program"]).read_text()
        self.assertIn("UCX_SELF_SEG_SIZE=4k", program)
        self.assertLessEqual(len(program.splitlines()), 150)

    def test_a_known_defect_gets_a_report_and_a_program(self):
        out = self.tmp / "out"
        self.cts("reproduce", "config-get-empty-list", "--runs", 2, "--output", out)
        report = (out / "report.md").read_text()
        self.assertIn("uct_config_get", report)
        self.assertIn("uct_config_get(config", (out / "reproducer.c").read_text())
        self.refused("reproduce", "no-such-defect", "--output", out, saying=["no-such-defect"])

    def test_a_search_counts_its_sequences(self):
        self.cts("explore", "--tl", "self", "--sequences", 5, "--output", self.tmp / "out")
        counts = [c["sequences"] for c in self.results()["cases"] if "sequences" in c]
        self.assertEqual(set(counts), {5})

    def test_a_file_as_people_save_it_replays(self):
        text = "\ufeff# A note\n\n" + HEAD + STEPS.upper().replace(" LENGTH=", ",\tlength = ")
        self.assertIn("connect+put_short", self.replay(text.replace("\n", "\r\n")).stdout)

    def test_a_listed_crash_is_known(self):
        text = """uct-cts-sequence 1
            transport tcp
            device lo
            ranks 2
            connect ep=0 rank=0 peer=1
            post ep=0 op=put_zcopy length=131072
            progress rank=1 count=1
            connect ep=2 rank=1 peer=0
            end"""
        self.assertRegex(self.replay(text).stdout, "tcp-connect-back-during-put|PASS")

    def test_a_damaged_file_is_refused_by_cause(self):
        for text, cause in (
            ("", "cut short"),
            ('{"format": 1}', "steps.seq:1: this is not a sequence"),
            (HEAD + STEPS[:-4], "cut short"),
            (HEAD.replace("1", "3", 1) + STEPS, "newer format"),
            (HEAD + STEPS.replace("=9", "=-9"), "steps.seq:6: length must be a number"),
            (HEAD + STEPS.replace("put_", "\x1b"), "no operation '\\x1bshort'"),
            (HEAD + STEPS.replace("end", "destroy ep=0\nend"), "step 3, destroy, is not legal"),
            (HEAD + STEPS.replace("post", "\0"), "NUL byte"),
            (HEAD + "progress rank=0 count=1\n" * 65 + "end\n", "at most 64 steps"),
            (HEAD + " " * 70000 + STEPS, "limit of 64 KiB"),
        ):
            with self.subTest(cause):
                self.assertIn(cause, self.replay(text, status=2).stderr)
        self.refused("explore", "--replay", self.tmp / "absent", saying=["No such file"])


if __name__ == "__main__":
    unittest.main()
