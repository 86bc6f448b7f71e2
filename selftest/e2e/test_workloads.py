"""The many-rank layouts and `perf`, as a user drives them. No test judges a speed."""

import json
import unittest

from harness import BUILD, FAILING, CommandTest

BRIEF = ["--warmup", 1, "--loops", 4]


def faulty(name):
    return {"LD_PRELOAD": str(BUILD / "subprojects/faults/libuct-faults.so"), "UCT_FAULT": name}


class Layouts(CommandTest):
    def test_any_layout_gives_the_same_results(self):
        for layout in (
            ["--ranks", 1],
            ["--ranks", 32],
            ["--ranks", 7, "--ranks-per-process", 3],
            ["--ranks", 5, "--ranks-per-process", 2, "--threads"],
        ):
            with self.subTest(layout):
                cases = self.run_cases("--filter", "posix/*/collective/combined/am", *layout)
                self.assertEqual([case["status"] for case in cases.values()], ["pass"])

    def test_ranks_over_the_limit_are_refused(self):
        self.refused("run", "--tl", "posix", "--ranks", 33, saying=["32", "--max-ranks"])

    def test_values_are_printed(self):
        done = self.cts("run", "--filter", "self/*/collective/all_reduce/am", "--print-values")
        self.assertRegex(done.stderr, r"all_reduce \w+ of \d+ \w+ on 3 ranks.*rank 2 output: -?\d")

    def test_a_hang_or_death_names_rank_and_phase(self):
        cases = self.run_cases(
            "--plugin", FAILING, "--filter", "posix/*/failing/team_*", "--timeout", 12, status=1
        )
        hang, death = (cases[f"posix/memory/failing/team_{way}"] for way in ("hangs", "dies"))
        self.assertEqual((hang["status"], death["status"]), ("timeout", "crash"))
        self.assertRegex(hang["reason"], r"rank 2( is still in|,) phase prepare")
        self.assertIn("rank 2, phase prepare", death["reason"])


class Perf(CommandTest):
    def perf(self, *args, **options):
        self.output = self.cts("perf", "--output", self.tmp, *BRIEF, *args, **options).stdout
        return json.loads((self.tmp / "perf.json").read_text())["rows"]

    def test_every_test_gives_consistent_rows(self):
        for transport in ("posix", "self"):
            rows = self.perf("--tl", transport, "--sizes", "8:16", "--ranks", 3)
            self.assertEqual(len({row["test"] for row in rows}), 19)
            for row in rows:
                self.assertLessEqual(row["latency_median_us"], row["latency_p99_us"])
                self.assertEqual(row.get("wrong", 0), 0)
                if "carrier" not in row:
                    self.assertAlmostEqual(
                        row["size"] * row["messages_per_second"] / row["bandwidth_gbs"] / 1e9, 1, 3
                    )
        self.assertTrue((self.tmp / "report.html").exists())

    def test_sizes_double_and_large_ones_loop_less(self):
        rows = self.perf(
            "--tl=cma", "--test=put_bw", "--sizes=3k:25KiB", "--large-size=6K", "--large-loops=2"
        )
        self.assertEqual(
            [(row["size"], row["loops"]) for row in rows],
            [(3072, 4), (6144, 4), (12288, 2), (24576, 2)],
        )

    def test_bus_bandwidth_follows_the_collective(self):
        rows = self.perf("--tl=tcp", "--test=all_*,broadcast", "--sizes=4K", "--ranks=4")
        self.assertEqual(
            {row["test"]: round(row["busbw_gbs"] / row["algbw_gbs"], 3) for row in rows},
            {"broadcast": 1, "all_gather": 0.75, "all_reduce": 1.5},
        )

    def test_the_matrix_shows_the_slow_links(self):
        # Over this many loops, the delays outweigh the time slices that a busy host takes away.
        rows = self.perf(
            "--tl=posix", "--test=alltoall_*", "--sizes=8", "--ranks=3", "--loops=400",
            env=faulty("slow_link"),
        )
        second_endpoints = {(0, 2), (1, 2), (2, 1)}
        for row, slow in zip(rows, (second_endpoints, {(b, a) for a, b in second_endpoints})):
            links = {(a, b): row["matrix"][a][b] for a in range(3) for b in range(3) if a != b}
            self.assertEqual(set(sorted(links, key=links.get)[:3]), slow)

    def test_wrong_data_is_red(self):
        for fault, *selection in (
            ["put_goes_to_the_last_peer", "--tl=cma", "--test=alltoall_put"],
            ["third_rail_puts_at_the_wrong_offset", "--tl=cma", "--test=striped_put", "--rails=3"],
            ["get_reads_the_last_peer", "--tl=posix", "--test=gather", "--carrier=get"],
        ):
            with self.subTest(fault):
                done = self.cts(
                    "perf", "-o", self.tmp, "--sizes=48K", *BRIEF, *selection,
                    env=faulty(fault), status=1,
                )
                self.assertRegex(done.stdout, "(is|are) wrong")

    def test_thresholds_make_it_a_check(self):
        series = ["--tl=posix", "--test=put_lat", "--sizes=8"]
        self.perf(*series, "--min-bandwidth=0", "--max-latency=1e9")
        for threshold in ("--min-bandwidth=1e9", "--max-latency=0"):
            self.perf(*series, threshold, status=1)
            self.assertIn("MISSED posix/memory put_lat", self.output)

    def test_limits_are_named(self):
        rows = self.perf("--tl=posix", "--test=am_bw", "--sizes=8K:32K")
        self.assertEqual([row["size"] for row in rows], [8192])
        self.assertRegex(self.output, r"sizes 16384 to 32768: .*am_bcopy takes at most \d+ bytes")
        for arguments, words in (
            (["--tl=cma", "--test=am_lat"], "lacks active messages"),
            (["--tl=posix", "--test=am_lat", "--sizes=1M"], "takes at most"),
            (["--tl=posix", "--test=put_bw", "--sizes=1024G"], "MiB that are free"),
            (["--tl=posix", "--test=put_bw", "--form=zcopy"], "lacks the form zcopy"),
        ):
            self.refused("perf", "-o", self.tmp, *arguments, saying=[words])

    def test_bad_options_are_refused(self):
        for sizes in ("0:8", "9:8", "8:", "-1:8", "1.5K", "8:2T", "99999999999999999999"):
            self.refused("perf", f"--sizes={sizes}", saying=["MIN:MAX"])
        self.refused("perf", "--test=latency", saying=["am_lat", "sendrecv"])
        self.refused("perf", "--test=am_lat", "--ranks=4", saying=["2 ranks"])
        self.refused("perf", "--form=long", saying=["bcopy"])


if __name__ == "__main__":
    unittest.main()
