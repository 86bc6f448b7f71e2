"""The verdict of `qualify`, and what `verify` makes of an honest and a doctored folder."""

import json
import shutil
import unittest

from scripted import HOSTILE, HOSTILE_TEXT, NAMES, PLUGIN, ScriptedTest


class QualifyTest(ScriptedTest):
    def qualify(self, *args, rows=(), waivers=None, status=0, env=None, **scripts):
        """Judges by a list of the three cases and these rows; gives qualification.json."""
        rows = [f"scripted/{name},kind=iface" for name in NAMES] + list(rows)
        self.list = self.write("list.csv", "\n".join(rows))
        if waivers is not None:
            args += ("--waivers", self.write("waivers.csv", waivers))
        self.set_scripts(**scripts)
        self.said = self.cts(
            *("qualify", "--tl=self", "--plugin", PLUGIN, "--list", self.list, "--duration=0"),
            *("-o", self.out, *args),
            status=status,
            env={**self.env, **(env or {})},
        ).stdout
        return json.loads((self.out / "qualification.json").read_text())

    def verify(self, folder=None, status=0):
        return self.cts("verify", "--list", self.list, folder or self.out, status=status).stdout


class Qualify(QualifyTest):
    def test_warnings_common_defects_and_lacking_capabilities_do_not_count(self):
        claim = self.qualify(rows=["am/sizes/zcopy,am_zcopy"], first="warn", second="common")
        self.assertEqual(claim["verdict"], "conformant")
        self.assertEqual(claim["common_defects"], {"scripted-common": 1})
        self.assertEqual(self.cases()["am/sizes/zcopy"]["status"], "skip")
        self.assertRegex(self.verify(), r"UNOFFICIAL case list list.csv, quick tier: conformant\n\Z")

    def test_resilience_is_a_claim_of_its_own(self):
        claim = self.qualify(first="frail")
        self.assertEqual(claim["claims"], {"core": "conformant", "resilience": "not conformant"})
        self.assertEqual(claim["verdict"], "conformant")
        claim = self.qualify("--claim=resilience", status=1, first="frail")
        self.assertEqual(claim["verdict"], "not conformant")
        self.assertIn("stays down", self.verify())

    def test_the_conditions_are_stated(self):
        self.qualify(env={"UCX_SELF_SEG_SIZE": "4k"})
        self.qualify("--resume", env={"UCX_SELF_SEG_SIZE": "4k"})
        for text in (self.said, self.verify()):
            self.assertRegex(text, r"settings: .*UCX_SELF_SEG_SIZE=4k(.|\n)*soak: 0 s\n *resumed: yes")

    def test_an_edit_of_the_journal_the_soak_or_the_page_shows(self):
        self.qualify(status=1, first="fail")
        for name, old, new, complaint in (
            ("journal.jsonl", '"fail"', '"pass"', "journal.jsonl was edited"),
            ("qualification.json", '"seconds": 0.0', '"seconds": 259200.0', "a soak of 259200 s"),
            ("report.html", "<h1>not conformant", "<h1>conformant", "report.html was edited"),
        ):
            with self.subTest(name):
                honest = (self.out / name).read_text()
                self.write(f"out/{name}", honest.replace(old, new))
                self.assertIn(complaint, self.verify(status=1))
                if name == "journal.jsonl":
                    with self.assertRaisesRegex(AssertionError, "was edited"):
                        self.qualify("--resume")
                self.write(f"out/{name}", honest)

    def test_its_own_defects_and_failures_count_unless_waived(self):
        scripts = {"first": "own", "second": "crash"}
        claim = self.qualify(waivers="scripted-own,Mended soon", status=1, **scripts)
        self.assertEqual(claim["verdict"], "not conformant")
        self.assertEqual([o["what"] for o in claim["objections"]], [self.cases()["second"]["name"]])
        self.assertIn("not conformant", self.verify())

        rows = ["\ufeffDefect;Reason", "SCRIPTED-OWN;Soon; really", "", "self/*/second;Rare", "gone;Old"]
        claim = self.qualify(waivers="\r\n".join(rows), **scripts)
        self.assertEqual(claim["verdict"], "conformant with waivers")
        self.assertEqual(claim["waivers"][0]["reason"], "Soon; really")
        self.assertIn("The waiver of line 5, gone, matches nothing", self.said)
        self.assertIn("conformant with waivers", self.verify())

    def test_what_did_not_run_cannot_be_waived(self):
        for script in ("broken", "skip"):
            claim = self.qualify(waivers="*/scripted/*,All of it", status=1, first=script)
            self.assertEqual(claim["verdict"], "not conformant")
        self.assertIn("which the capabilities do not justify", self.verify(status=1))
        self.assertEqual(self.qualify(rows=["skip scripted/first,scripted to *"], first="skip")["unproven_skips"], 1)

    def test_the_soak_finds_what_fails_only_later(self):
        parts = [f"soak/{part}" for part in ("traffic", "seeds", "explore")]
        claim = self.qualify("--soak-seed=1", rows=[f"{part},kind=iface" for part in parts])
        self.assertEqual((claim["verdict"], claim["soak"]["seed"]), ("conformant", 1))
        self.assertEqual([self.cases()[part]["status"] for part in parts], ["pass"] * 3)
        self.assertGreater(self.cases()["soak/explore"]["runs"], 0)

        scripts = dict.fromkeys(NAMES, "later")
        claim = self.qualify(rows=["soak/seeds,kind=iface"], status=1, **scripts)
        self.assertEqual(self.statuses(), ["pass"] * 3)
        self.assertIn("/soak/seeds/scripted/", claim["objections"][0]["what"])

    def test_thresholds_stand_beside_the_verdict(self):
        rows = ["perf/sweep,kind=iface"]
        claim = self.qualify("--min-bandwidth=0", "--max-latency=1e9", rows=rows)
        self.assertEqual((claim["verdict"], claim["performance"]), ("conformant", "met"))
        self.assertIn("Performance: met", self.verify())
        self.edit(self.out / "perf.json", lambda perf: perf["rows"][0].update(latency_us=1e-9))
        self.assertIn("perf.json is not the file that was judged", self.verify(status=1))

        claim = self.qualify("--min-bandwidth=1e9", rows=rows, status=1)
        self.assertEqual((claim["verdict"], claim["performance"]), ("conformant", "missed"))
        self.assertIn("put_bw, 1 rank: the best bandwidth is", self.said)
        self.edit(self.out / "qualification.json", lambda claim: claim.update(performance="met"))
        self.assertIn('"performance" in qualification.json', self.verify(status=1))

    def test_an_emulated_run_and_a_hostile_waiver(self):
        waivers = b"scripted-own," + HOSTILE.replace(b'"', b"")
        claim = self.qualify(waivers=waivers, env={"UCT_CTS_EMULATION": "a toy"}, first="own")
        self.assertEqual(claim["waivers"][0]["reason"], HOSTILE_TEXT.replace('"', ""))
        self.assertNotIn("<img", (self.out / "report.html").read_text())
        for said in (self.said, self.verify()):
            self.assertIn("conformant with waivers (EMULATED: a toy;", said)
            self.assertNotIn("\x1b", said)
        self.edit(self.out / "qualification.json", lambda claim: claim.update(emulation=None))
        self.assertIn('"emulation" in qualification.json', self.verify(status=1))

    def test_nothing_can_narrow_or_excuse_the_list(self):
        command = ["qualify", "--tl=self", "-o", self.out]
        self.refused(*command, "--filter=*", saying=["no option"])
        self.refused(*command, "--baseline=b.csv", saying=["no option"])
        self.refused(*command, "--plugin", PLUGIN, saying=["without plugins"])
        self.refused(*command, "--list=999", saying=["no case list 999"])
        self.refused(*command, "--tl=posix", saying=["one transport", "posix/memory"])
        path = self.write("waivers.csv", "# Ours\nscripted-own\n")
        self.refused(*command, "--waivers", path, saying=["waivers.csv:2: ", "what,reason"])


class Verify(QualifyTest):
    def test_a_doctored_folder_is_rejected(self):
        def remove_failure(results):
            del results["cases"][0]
            results["plan"]["cases"] -= 1

        def first(**members):
            return lambda results: results["cases"][0].update(members)

        self.qualify(status=1, first="fail")
        self.refused("verify", self.out, saying=["unofficial case list"])
        for name, change, cause in (
            ("results.json", remove_failure, "scripted/first is required, and missing"),
            ("results.json", first(status="skip"), "the capabilities do not justify"),
            ("results.json", first(status="warn"), "not of a should rule"),
            ("results.json", first(status="pass"), "not the file that was judged"),
            ("results.json", lambda r: r.update(complete=False), "stopped before its end"),
            ("qualification.json", lambda c: c.update(verdict="conformant"), "imply: not conformant"),
            ("report.html", None, "report.html is missing"),
        ):
            with self.subTest(cause):
                copy = self.tmp / "copy"
                shutil.copytree(self.out, copy, dirs_exist_ok=True)
                if change is None:
                    (copy / name).unlink()
                else:
                    self.edit(copy / name, change)
                    self.cts("report", copy)
                said = self.verify(copy, status=1)
                self.assertIn(cause, said)
                self.assertIn("REJECTED", said)

    def test_a_plain_run_is_no_qualification(self):
        self.qualify()
        self.play()
        self.refused("verify", self.out, saying=["has no qualification.json"])


if __name__ == "__main__":
    unittest.main()
