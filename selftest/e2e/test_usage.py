"""Wrong use is refused before any case runs, with the cause and the choices."""

import unittest

from harness import CommandTest

REFUSALS = [
    (["--frobnicate"], ["--frobnicate", "--filter"]),
    (["--seed"], ["--seed needs a value"]),
    (["--seed=-1"], ["whole number", "-1"]),
    (["--jobs=0"], ["from 1 to"]),
    (["--timeout=soon"], ["soon"]),
    (["--tier=huge"], ["quick, full"]),
    (["--cpus=1023"], ["--cpus"]),
    (["--tl=tpc"], ["tpc", "tcp", "posix"]),
    (["--tl=tcp,tpc"], ["tpc"]),
    (["--tl="], ["needs a value"]),
    (["--component=nope"], ["nope", "posix"]),
    (["--tl=tcp", "--device=memory"], ["memory", "lo"]),
    (["--peer-device=nope"], ["nope", "lo"]),
    (["--mem=tape"], ["tape", "host"]),
    (["--require=unicorn"], ["unicorn", "am_short"]),
    (["--rule=AM-999"], ["AM-999"]),
    (["--filter=nothing"], ["nothing", "rma"]),
    (["--filter=*/am/*", "--filter=*/typo/*"], ["*/typo/*"]),
    (["--config=SEG_SIZE"], ["KEY=VALUE"]),
    (["--tl=tcp", "--config=FIFO_SIZE=8"], ["FIFO_SIZE", "TX_SEG_SIZE"]),
    (["--tl=tcp", "--config=TX_SEG_SIZE=big"], ["TX_SEG_SIZE=big"]),
    (["--plugin=/nonexistent.so"], ["/nonexistent.so"]),
    (["--output=/dev/null/out"], ["/dev/null/out"]),
    (["--output=/proc"], ["/proc"]),
    (["stray"], ["stray"]),
]


class Usage(CommandTest):
    def test_wrong_options_of_run(self):
        for args, words in REFUSALS:
            with self.subTest(args):
                self.assertEqual(self.refused("run", *args, saying=words).stdout, "")

    def test_wrong_command(self):
        self.refused("walk", saying=["walk", "run", "devices"])
        self.refused(saying=["Usage"])

    def test_help(self):
        self.assertIn("devices", self.cts("--help").stdout)
        self.assertIn("--fail-fast", self.cts("run", "--help").stdout)

    def test_a_refused_run_leaves_earlier_results_alone(self):
        folder = self.tmp / "out"
        self.run_cases("--tl=self", "--filter=*/am/sizes/short")
        before = {file: file.read_bytes() for file in folder.rglob("*") if file.is_file()}
        self.refused("run", "--output", folder, "--filter=nothing")
        self.assertEqual(before, {file: file.read_bytes() for file in before})


if __name__ == "__main__":
    unittest.main()
