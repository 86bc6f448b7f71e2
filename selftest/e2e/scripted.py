"""Runs of the plugin scripted.c, whose three cases follow the scripts that a test gives them."""

import json

from harness import BUILD, CommandTest

PLUGIN = str(BUILD / "selftest/e2e/scripted.so")
AREA = "self/memory/scripted/"
NAMES = ("first", "second", "third")

# Markup, a formula, control characters and invalid UTF-8; and how they must read.
HOSTILE = b"=1+1,\"</script><img src=x onerror=alert(1)>]]>&amp;'\x07\x1b[2J\xff"
HOSTILE_TEXT = "=1+1,\"</script><img src=x onerror=alert(1)>]]>&amp;'\\x07\\x1b[2J\\xff"


class ScriptedTest(CommandTest):
    def setUp(self):
        super().setUp()
        self.out = self.tmp / "out"
        self.env = {"SCRIPTS": str(self.tmp)}
        self.chosen = ["--plugin", PLUGIN, "--tl=self", "--filter=*/scripted/*", "--jobs=1"]

    def write(self, name, content):
        path = self.tmp / name
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    def set_scripts(self, **scripts):
        for name in NAMES:
            self.write(name, scripts.get(name, ""))

    def play(self, *args, into="out", status=0, env=None, **scripts):
        """Runs the three cases with these scripts; the others pass."""
        self.set_scripts(**scripts)
        env = {**self.env, **(env or {})}
        return self.cts("run", *self.chosen, "-o", self.tmp / into, *args, status=status, env=env)

    def cases(self, folder=None):
        """By the name without its transport, device and "scripted/"."""
        return {
            case["name"].split("/", 2)[2].removeprefix("scripted/"): case
            for case in self.results(folder)["cases"]
        }

    def statuses(self):
        return [self.cases()[name]["status"] for name in NAMES]

    def edit(self, path, change):
        data = json.loads(path.read_text())
        change(data)
        path.write_text(json.dumps(data))
