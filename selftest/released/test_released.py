"""What a release offered is still there, and what it wrote still opens.

Each folder beside this file is a release: its C files are a plugin written against
it, and written.tar.xz holds its output on Debian 12's UCX. To pin a new release, make
its folder, build it, and run this file with `--record FOLDER` where loopback is the
only network device.
"""

import json
import os
import re
import subprocess
import sys
import tarfile
import tempfile
import unittest
from pathlib import Path

HERE = Path(__file__).resolve().parent
SOURCE = HERE.parents[1]
BUILD = Path(os.environ.get("UCT_CTS_BUILD", SOURCE / "build")).resolve()
RELEASES = sorted(archive.parent for archive in HERE.glob("*/written.tar.xz"))

RUN = ["run", "--tl", "posix", "--filter", "*/am/sizes/*_segments"]
PLUGIN_RUN = ["run", "--plugin", "plugin.so", "--tl", "self,posix", "--filter", "*/old/*"]
QUALIFY = ["qualify", "--tl", "self", "--waivers", "waivers.csv", "--duration", "0"]
WAIVERS = "what;reason\n*/values/fetch_or*;Cases.\ndebian12-fetch-bitwise;A defect.\nAM-01;A rule.\n"
FAULTY = {
    "LD_PRELOAD": str(BUILD / "subprojects/faults/libuct-faults.so"),
    "UCT_FAULT": "put_short_loses_ninth_byte",
}


def cts(*args, status=0, env=None):
    path = f"{BUILD}:{os.environ['PATH']}"
    done = subprocess.run(["uct-cts", *map(str, args)], capture_output=True, text=True,
                          env={**os.environ, "PATH": path, **(env or {})}, timeout=300)
    assert status in (None, done.returncode), f"{args}: {done.stdout[-2000:]}{done.stderr}"
    return done.stdout


def read(path):
    return json.loads(Path(path).read_text())


def verdicts(folder):
    cases = read(f"{folder}/results.json")["cases"]
    return {c["name"]: (c["status"], c.get("defects"), c.get("reason")) for c in cases}


def offered():
    """Each name that a user's script may hold, by kind."""
    commands = re.findall(r"^  (\w+)  ", cts("--help"), re.M)
    options = [f"{command} {option}" for command in commands
               for line in re.findall(r"^ +(?:-\w, )?--[\w-]+", cts(command, "--help"), re.M)
               for option in re.findall(r"-[\w-]+", line)]
    meson = read(BUILD / "meson-info/intro-buildoptions.json")
    cts(*RUN, "-o", "names")
    head = read("names/results.json")
    return {
        "options": options,
        "meson": [option["name"] for option in meson if option["section"] == "user"],
        "rules": list(head["rules"]),
        "defects": list(head["defects"]),
        "cases": cts("list", "--tier", "full").split(),
    }


def build_plugin(release):
    ucx = next(d for d in read(BUILD / "meson-info/intro-dependencies.json") if d["name"] == "ucx")
    subprocess.run(
        [os.environ.get("CC", "cc"), "-std=gnu11", "-Wall", "-Werror", "-shared", "-fPIC",
         f"-fmacro-prefix-map={release}/=", *release.glob("*.c"), "-o", "plugin.so",
         f"-I{SOURCE}/framework/include", f"-I{BUILD}/framework/include", *ucx["compile_args"],
         f"-L{BUILD}/framework", "-luct-cts", *ucx["link_args"], "-Wl,-z,defs"], check=True)


def record(release):
    Path("offered.json").write_text(json.dumps(offered()))
    Path("waivers.csv").write_text(WAIVERS)
    build_plugin(release)
    cts(*RUN, "--strict", "-o", "run", status=1)
    cts(*RUN, "--strict", "--fail-fast", "--jobs", 1, "-o", "stopped", status=1)
    cts(*PLUGIN_RUN, "-o", "plugin", status=1)
    cts("perf", "--tl", "self", "--test", "am_lat", "--sizes", "8:32", "-o", "perf")
    cts(*QUALIFY, "--soak-seed", 1, "-o", "claim", status=None)
    cts("explore", "--tl", "self", "--fail-fast", "-o", "found", status=1, env=FAULTY)
    Path("verified.txt").write_text(cts("verify", "claim"))
    Path("lists").symlink_to(next(SOURCE.glob("*/qualify/lists")))
    with tarfile.open(release / "written.tar.xz", "w:xz", dereference=True) as archive:
        for name in ["offered.json", "waivers.csv", "verified.txt", "run", "stopped", "plugin",
                     "perf", "claim", "lists"]:
            archive.add(name)
        found = next(c for c in read("found/results.json")["cases"] if "put_short" in c["name"])
        archive.add(f"found/{found['replay']}", "found.seq")


class Released:
    def setUp(self):
        scratch = tempfile.TemporaryDirectory()
        self.addCleanup(scratch.cleanup)
        os.chdir(scratch.name)
        subprocess.run(["tar", "-xf", self.release / "written.tar.xz"], check=True)

    def need_its_ucx(self):
        cts(*RUN, "-o", "now")
        then, now = (read(f"{f}/results.json")["manifest"]["ucx"] for f in ("run", "now"))
        if then["build_id"] != now["build_id"]:
            self.skipTest(f"needs Debian 12's UCX {then['version']}")

    def assert_names_remain(self, *kinds):
        then, now = read("offered.json"), offered()
        for kind in kinds:
            self.assertTrue(then[kind])
            self.assertEqual(sorted(set(then[kind]) - set(now[kind])), [], kind)

    def test_options_and_ids_remain(self):
        self.assert_names_remain("options", "meson", "rules")
        # An id that was merged into another, or withdrawn, is still explained.
        for defect in read("offered.json")["defects"]:
            self.assertIn(defect, cts("defects", defect))

    def test_case_names_remain(self):
        self.need_its_ucx()
        self.assert_names_remain("cases")

    def test_case_lists_are_unchanged(self):
        lists = next(SOURCE.glob("*/qualify/lists"))
        for then in Path("lists").iterdir():
            self.assertEqual(then.read_bytes(), (lists / then.name).read_bytes())

    def test_a_plugin_builds_and_gives_the_same_verdicts_and_seeds(self):
        build_plugin(self.release)
        self.need_its_ucx()
        cts(*PLUGIN_RUN, "-o", "now", status=1)
        then, now = verdicts("plugin"), verdicts("now")
        self.assertEqual(then, {name: now.get(name) for name in then})

    def test_results_render_again(self):
        for folder, name in (("run", "junit.xml"), ("plugin", "failures.csv")):
            then = Path(folder, name).read_text()
            Path(folder, name).unlink()
            cts("report", folder)
            now = Path(folder, name).read_text().splitlines()
            added = [line for line in now if line.startswith("<property") and line not in then]
            self.assertEqual([line for line in now if line not in added], then.splitlines())
        self.assertIn("0 worse, 0 better", cts("compare", "run", "run"))
        Path("perf/report.html").unlink()
        cts("report", "perf")
        self.assertIn("am_lat", Path("perf/report.html").read_text())

    def test_baselines_excuse_their_failures(self):
        self.need_its_ucx()
        build_plugin(self.release)
        for baseline in ("plugin", "plugin/failures.csv"):
            cts(*PLUGIN_RUN, "--baseline", baseline)

    def test_a_journal_resumes(self):
        self.need_its_ucx()
        self.assertLess(len(verdicts("stopped")), len(verdicts("run")))
        # A run is resumed on the host where it began.
        journal = Path("stopped/journal.jsonl")
        head, rest = journal.read_text().split("\n", 1)
        head = re.sub(r'("host": ?)"[^"]*"', rf'\1"{os.uname().nodename}"', head)
        journal.write_text(f"{head}\n{rest}")
        cts(*RUN, "--strict", "--resume", "-o", "stopped", status=1)
        self.assertEqual(verdicts("stopped").keys(), verdicts("now").keys())
        self.assertLessEqual(verdicts("run").keys(), verdicts("stopped").keys())

    def test_a_qualification_verifies(self):
        now = cts("verify", "claim").splitlines()
        then = Path("verified.txt").read_text().splitlines()
        self.assertEqual([line for line in now if line in then], then)
        self.assertEqual(now[-1], then[-1])

    def test_a_qualification_cannot_gain_the_v2_api(self):
        path = Path("claim/qualification.json")
        path.write_text(json.dumps({**read(path), "v2_tested": True}))
        self.assertIn("v2_tested", cts("verify", "claim", status=1))

    def test_its_list_and_waivers_give_the_same_claim(self):
        self.need_its_ucx()
        then = read("claim/qualification.json")
        cts(*QUALIFY, "--soak-seed", 1, "--list", 1, "-o", "now", status=None)
        now = read("now/qualification.json")
        for member in ("verdict", "gaps", "waivers"):
            self.assertEqual(then[member], now[member])

    def test_a_sequence_replays(self):
        cts("explore", "--replay", "found.seq")
        self.assertIn("RMA-14", cts("explore", "--replay", "found.seq", status=1, env=FAULTY))


def load_tests(loader, tests, pattern):
    for release in RELEASES:
        case = type(release.name, (Released, unittest.TestCase), {"release": release})
        tests.addTests(loader.loadTestsFromTestCase(case))
    return tests


if __name__ == "__main__":
    if sys.argv[1:2] == ["--record"]:
        folder = Path(sys.argv[2]).resolve()
        with tempfile.TemporaryDirectory() as where:
            os.chdir(where)
            record(folder)
    else:
        unittest.main()
