"""The reports as other people's programs read them: junitparser and Chromium.

`meson test` leaves these out, since few machines have either; CI runs them.
"""

import html
import json
import os
import re
import subprocess
import unittest

from harness import TIMEOUT
from junitparser import Error, Failure, JUnitXml, Skipped
from scripted import HOSTILE, HOSTILE_TEXT, ScriptedTest
from test_qualify import QualifyTest

# Runs after the page's own script, and leaves its answer in the document.
PROBE = """<script>{
    const all = selector => [...document.querySelectorAll(selector)];
    const texts = selector => all(selector).map(element => element.textContent);
    const answer = document.body.appendChild(document.createElement("output"));
    answer.textContent = JSON.stringify((() => { %s })());
}</script>"""


class JUnit(ScriptedTest):
    def read(self):
        (suite,) = JUnitXml.fromfile(str(self.out / "junit.xml"))
        stated = (suite.tests, suite.failures, suite.errors, suite.skipped)
        suite.update_statistics()
        self.assertEqual((suite.tests, suite.failures, suite.errors, suite.skipped), stated)
        return list(suite)

    def test_each_status(self):
        for scripts, kinds in (
            ({"second": "warn", "third": "skip"}, [[], [], [Skipped]]),
            ({"first": "own", "second": "crash", "third": "broken"}, [[Skipped], [Failure], [Error]]),
        ):
            self.play(status=None, **scripts)
            self.assertEqual([[type(part) for part in case.result] for case in self.read()], kinds)

    def test_hostile_text(self):
        self.play(status=1, first=HOSTILE)
        case = self.read()[0]
        self.assertEqual(case.name, self.cases()["first"]["name"])
        self.assertIn(HOSTILE_TEXT, case.result[0].message)
        self.assertIn(HOSTILE_TEXT, case.system_out)


class Page(QualifyTest):
    def ask(self, script):
        """Opens the report alone in a folder, and gives what the script returns."""
        page = self.write("alone.html", (self.out / "report.html").read_text() + PROBE % script)
        done = subprocess.run(
            ["chromium", "--headless", "--disable-gpu", "--enable-logging=stderr"]
            + (["--no-sandbox"] if os.geteuid() == 0 else [])
            + ["--disable-background-networking", "--disable-component-update", "--no-first-run"]
            + ["--host-resolver-rules=MAP * ~NOTFOUND"]
            + [f"--user-data-dir={self.tmp}/profile", "--dump-dom", page.as_uri()],
            capture_output=True,
            text=True,
            timeout=TIMEOUT,
            check=True,
        )
        # Chromium logs the errors of its own pages too.
        self.assertEqual(re.findall(r".*:CONSOLE.*alone\.html.*", done.stderr), [])
        return json.loads(html.unescape(re.search(r"<output>(.*)</output>", done.stdout)[1]))

    def test_one_defect_is_one_entry_and_text_stays_text(self):
        def rename(results):
            results["manifest"]["host"] = results["cases"][0]["device"] = HOSTILE_TEXT

        self.play(status=1, first=HOSTILE, second="fail", third="own")
        self.edit(self.out / "results.json", rename)
        self.cts("report", self.out)
        seen = self.ask(
            """dispatchEvent(new Event("beforeprint"));
            return Object.fromEntries(["h1", "h2", ".finding h3", ".red > pre", ".red > details[open]",
                                       ".matrix td", ".matrix thead th", "#coverage summary", "img"]
                .map(selector => [selector, texts(selector)]));"""
        )
        self.assertEqual(seen["h1"], ["failed"])
        self.assertEqual(
            seen["h2"], ["System", "Transport by area", "Failures by rule", "Rule coverage", "All cases"]
        )
        self.assertEqual(seen[".finding h3"], ["✗ failSCRIPT-01 Keep <calm>.", "k knownscripted-own A scripted failure."])
        reason, log, again = seen[".red > pre"]
        self.assertTrue(HOSTILE_TEXT in reason and HOSTILE_TEXT in log)
        self.assertEqual(again, self.cases()["first"]["again"])
        self.assertIn("scripted/second", seen[".red > details[open]"][0])
        self.assertIn("self/" + HOSTILE_TEXT, seen[".matrix thead th"])
        self.assertEqual(seen[".matrix td"], ["✗\xa01", "k\xa01\u2002✗\xa01"])
        self.assertIn("1 rule ✗ broken", seen["#coverage summary"])
        self.assertEqual(seen["img"], [])

    def test_an_emulated_qualification(self):
        self.qualify(
            rows=["am/sizes/zcopy,am_zcopy"],
            waivers="scripted-own,<b>Soon</b>",
            env={"UCT_CTS_EMULATION": "a toy"},
            first="own",
        )
        title, cells, coverage = self.ask(
            'return [texts("h1"), texts("#qualification td"), texts("#coverage summary")];'
        )
        self.assertEqual(title, ["conformant with waivers (EMULATED: a toy)"])
        self.assertEqual(cells, ["scripted-own", "<b>Soon</b>", "1"])
        self.assertRegex("\n".join(coverage), "not exercised: the device lacks")

    def test_search_and_plots_among_50000_cases(self):
        def multiply(results):
            results["cases"] = [
                {"name": f"tl/dev{i % 5}/area{i % 17}/case{i}", "status": "pass" if i % 10 else "skip"}
                for i in range(50000)
            ]

        self.play()
        self.edit(self.out / "results.json", multiply)
        row = {"transport": "tl", "device": "dev0", "latency_us": 2, "bandwidth_gbs": 3}
        rows = [{**row, "test": "put", "size": 8 << i} for i in range(4)]
        rows.append({**row, "test": "all", "size": 64, "matrix": [[0, 2], [0.5, 0]]})
        perf = {"format": 1, "manifest": self.results()["manifest"], "rows": rows}
        self.write("out/perf.json", json.dumps(perf))
        self.cts("report", self.out)
        elements, matches, plots, heat = self.ask(
            """const elements = all("*").length, matches = texts("#matches");
            all("#search")[0].value = "DEV0 case4999";
            all("#search")[0].dispatchEvent(new Event("input"));
            matches.push(...texts("#matches"));
            all("[name=skip]")[0].click();
            return [elements, [...matches, ...texts("#matches")], all(".plots > svg").length,
                    texts(".heat td")];"""
        )
        self.assertLess(elements, 2000)
        self.assertEqual(matches, [f"{count} of 50000 cases" for count in (50000, 2, 1)])
        self.assertEqual((plots, heat), (4, ["", "2", "0.5", ""]))


if __name__ == "__main__":
    unittest.main()
