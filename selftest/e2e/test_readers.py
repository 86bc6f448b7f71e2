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
    def browse(self, page, *options):
        done = subprocess.run(
            ["chromium", "--headless", "--disable-gpu", "--enable-logging=stderr"]
            + (["--no-sandbox"] if os.geteuid() == 0 else [])
            + ["--disable-background-networking", "--disable-component-update", "--no-first-run"]
            + ["--host-resolver-rules=MAP * ~NOTFOUND", f"--user-data-dir={self.tmp}/profile"]
            + [*options, "--dump-dom", page],
            capture_output=True,
            text=True,
            timeout=TIMEOUT,
            check=True,
        )
        # Chromium logs the errors of its own pages too.
        self.assertEqual(re.findall(r".*:CONSOLE.*alone\.html.*", done.stderr), [])
        return done.stdout

    def ask(self, script, *options, view=""):
        """Opens the report alone in a folder, and gives what the script returns."""
        page = self.write("alone.html", (self.out / "report.html").read_text() + PROBE % script)
        document = self.browse(page.as_uri() + view, *options)
        return json.loads(html.unescape(re.search(r"<output>(.*)</output>", document)[1]))

    def read(self, *selectors, before="", **options):
        """The texts of the elements that each selector finds."""
        return self.ask(f"{before}; return {json.dumps(selectors)}.map(texts);", **options)

    def test_causes_come_first_and_text_stays_text(self):
        def rename(results):
            results["manifest"]["host"] = results["cases"][0]["device"] = HOSTILE_TEXT

        self.play(status=1, first=HOSTILE, second="fail", third="own")
        self.edit(self.out / "results.json", rename)
        self.cts("report", self.out)
        title, subject, sections, causes, blocks, again, others, defects, cells, images = self.read(
            *("h1", "#subject", "h2", ".red h3", ".red > pre", ".red > .command pre"),
            *(".red > details[open]", ".defect h3", ".matrix td", "img"),
            before='dispatchEvent(new Event("beforeprint"))',
        )
        self.assertEqual(title, ["failed"])
        self.assertIn(HOSTILE_TEXT, subject[0])
        self.assertIn("libuct.so", subject[0])
        self.assertEqual(sections[0], "Causes of the failures")
        self.assertEqual(causes, ["✗ failSCRIPT-01 Keep <calm>."])
        self.assertTrue(all(HOSTILE_TEXT in block for block in blocks) and blocks)
        self.assertEqual(again, [self.cases()["first"]["again"]])
        self.assertIn("scripted/second", others[0])
        self.assertIn("scripted-own A scripted failure.", defects[0])
        self.assertEqual(cells, ["✗\xa01", "k\xa01\u2002✗\xa01"])
        self.assertEqual(images, [])

    def test_the_view_lives_in_the_url(self):
        self.play(status=1, first="fail", third="skip")
        names, focus = self.read("#list code", ":focus", view="#cases?q=*/scripted/*d&status=pass,fail")
        self.assertEqual((names, focus), ([self.cases()["second"]["name"]], ["1 of 3 cases"]))

        link = self.ask('return all(".red h3 a")[0].hash;')
        (rule,), names = self.read("#scope h3", "#list code", view=link)
        self.assertEqual(rule, "SCRIPT-01 Keep <calm>.")
        self.assertIn(self.cases()["first"]["name"], names)
        self.assertIn("status=", self.ask('all("[name=pass]")[0].click(); return location.hash;'))

    def test_a_phone_in_dark_mode(self):
        self.qualify(status=1, first=HOSTILE, waivers="scripted-own,Soon")
        # Chromium's window has a least width, so the page is given a narrow frame.
        page = self.write("alone.html", (self.out / "report.html").read_text() + PROBE % """
            dispatchEvent(new Event("beforeprint"));
            parent.document.title = [document.documentElement.scrollWidth <= innerWidth, innerWidth,
                                     getComputedStyle(document.body).backgroundColor];""")
        frame = self.write("frame.html", f'<iframe src="{page.name}" width=390 height=800></iframe>')
        document = self.browse(
            frame.as_uri(), "--allow-file-access-from-files", "--blink-settings=preferredColorScheme=0"
        )
        self.assertRegex(document, r"<title>true,390,rgb\(\d\d, \d\d, \d\d\)</title>")

    def test_a_baseline(self):
        self.play(into="before", status=1, first="fail")
        self.play("--baseline", self.tmp / "before/failures.csv", status=1, first="fail", second="fail")
        simplest, expected = self.read(".red > p > code", "#others summary")
        self.assertEqual(simplest, [self.cases()["second"]["name"]])
        self.assertIn("1 rule with warnings or expected failures", expected)

    def test_an_interrupted_run(self):
        self.play("--fail-fast", status=1, first="fail")
        self.assertEqual(self.read(".notice"), [["The run stopped early: it had planned 3 cases."]])

    def test_a_cluster(self):
        def spread(results):
            results["manifest"]["hosts"] = [{"host": f"node{i}"} for i in (1, 2, 3)]

        self.play()
        self.edit(self.out / "results.json", spread)
        self.cts("report", self.out)
        (subject,), system = self.read("#subject", "#system dd")
        self.assertIn("and 2 other hosts", subject)
        self.assertIn("node2, node3", system)

    def test_an_emulated_qualification(self):
        self.qualify(
            rows=["am/sizes/zcopy,am_zcopy"],
            waivers="scripted-own,<b>Soon</b>",
            env={"UCT_CTS_EMULATION": "a toy", "UCX_SELF_SEG_SIZE": "4k"},
            first="own",
        )
        title, cells, conditions, coverage = self.read(
            "h1", "#qualification td", "#qualification dl", "#coverage summary"
        )
        self.assertEqual(title, ["conformant with waivers (EMULATED: a toy)"])
        self.assertEqual(cells, ["scripted-own", "<b>Soon</b>", "1"])
        self.assertIn("UCX_SELF_SEG_SIZE=4k", conditions[0])
        self.assertRegex("\n".join(coverage), "not exercised: the device lacks")

    def test_a_qualification_with_a_gap(self):
        self.qualify(status=1, first="skip")
        header, cells = self.read("header", "#qualification td")
        self.assertIn("1 gap in the results", header[0])
        self.assertIn("scripted/first", cells[0])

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
