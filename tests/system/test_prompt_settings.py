"""The history file, rc.leat, key bindings and login shells."""

import os
import signal
import stat
import unittest

from support import LEAT, REPOSITORY, needs
from terminal import PromptTest


class History(PromptTest):
    def entries(self):
        return [line.split("\t")[1] for line in self.history.read_text().splitlines()]

    def test_shells_share_one_private_file_that_survives_a_kill(self):
        panes = [self.open(), self.open()]
        for name, pane in zip("ab", panes, strict=True):
            pane.type("".join(f"'{name}{number}'\r" for number in range(30)) + " 'secret'\rcat\r")
        for pane in panes:
            pane.expect_foreground("cat")
            os.kill(pane.pid, signal.SIGKILL)
        wanted = [f"'{name}{number}'" for name in "ab" for number in range(30)] + ["cat", "cat"]
        self.assertCountEqual(self.entries(), wanted)
        self.assertEqual(stat.S_IMODE(self.history.stat().st_mode), 0o600)

    def test_torn_and_unknown_records_are_skipped(self):
        self.write(self.history, "v1\techo a\\\\tb\t1\tmore\nv2\techo future\t2\nv1\techo tor")
        self.open().run("echo next")
        pane = self.open()
        pane.press("Up", "Up", "Up")
        pane.expect_line(r"echo a\tb")

    def test_suggestions_and_search_reach_the_oldest_of_many(self):
        filler = "".join(f"v1\techo entry {number}\t1\n" for number in range(100_000))
        self.write(self.history, "v1\tprintf 'Needle\\\\n'\t1\n" + filler)
        pane = self.open(NO_COLOR="")
        pane.type("pri")
        pane.expect(r"\x1b\[90mntf 'Needle", "-e")
        pane.press("Right", "Enter")
        self.assertEqual(pane.finish(), ["Needle"])
        pane.start("\x12ntry 1234\x12")
        self.assertEqual(pane.finish(), ["entry 12348"])

    def test_a_history_that_cannot_be_saved_is_reported_once(self):
        self.write(".local", "")
        pane = self.open()
        self.assertIn("cannot save the history", pane.run("echo one")[0])
        self.assertEqual(pane.run("echo two"), ["two"])


class Configuration(PromptTest):
    def test_the_prompt_aliases_and_variables(self):
        self.configure(
            """
            export GREETING hello
            let mark = '!'
            alias greet { |args| echo $ENV[GREETING] ...$args }
            set-prompt { "above\\n!{path-name !{cwd}}:!{last-entry}[status]> " }
            """
        )
        pane = self.open()
        pane.type("greet you$mark; sh -c 'exit 5'\r")
        pane.expect(r"^hello you!$(\n.*)*\nabove\nhome:5>\Z")

    def test_a_broken_file_is_reported_and_the_shell_starts(self):
        for text in ("let x = [", "upper 1", "die broken", "set-prompt { die broken }"):
            self.configure(text)
            pane = self.open()
            self.assertIn("rc.leat:1:", pane.screen())
            pane.type("echo $[6 * 7]\r")
            pane.expect("^42$")

    def test_a_key_edits_the_line_and_keeps_state(self):
        self.configure(
            """
            bind-key ctrl-g {
              let n = _ed-state count 0 { |n| $[n + 1] }
              let line = ed-line
              ed-insert "<$n:$line[cursor]>"
            }
            bind-key alt-x { ed-set lost; let _ = _ed-state count '' { |text| upper $text } }
            bind-key f5 { ed-set "echo !{history}[0]"; ed-do accept }
            """
        )
        pane = self.open()
        pane.type("é漢z\x02\x07\x07")
        pane.expect(r"^~> é漢<1:2><2:7>z$")
        pane.press("M-x")
        pane.expect(r"_ed-state: .* 2, but(.*\n)+~> é漢<1:2><2:7>z$")
        pane.press("C-_")
        pane.expect(r"^~> é漢<1:2>z$")
        pane.run("77")
        pane.press("F5")
        pane.expect(r"^~> echo 77\n77\n")

    def test_a_cell_outlasts_its_prompt_but_not_under_a_grant(self):
        self.configure(
            """
            let step = { |cell| case $cell [`seen: { |n| `seen $[n + 1] }] }
            let show = { echo !{_ed-state 'a/b' !{`seen 0} $step} }
            """
        )
        self.assertEqual(self.open().run("show"), ['{"seen":1}'])
        pane = self.open()
        self.assertEqual(pane.run("grant [net: false] { show }"), ['{"seen":1}'])
        self.assertEqual(pane.run("show"), ['{"seen":2}'])
        (file,) = self.folder.parent.rglob("cells/*")
        self.assertEqual((file.name, file.stat().st_mode & 0o777), ("a%2Fb.json", 0o600))
        file.write_text('[1,[[],[],[],[["Variant","seen",41]]],["At",0]]')
        self.assertEqual(pane.run("show"), ['{"seen":42}'])
        file.write_text("[[")
        self.assertRegex("".join(pane.run("show")), "is damaged.*afresh: rm ")

    def test_a_grant_covers_the_history_and_leaves_no_block_behind(self):
        pane = self.open()
        for body in ("history", "set-prompt { id }", "bind-key f5 { id }"):
            self.assertIn("R0023", pane.run(f"grant [read: []] {{ {body} }}")[0])

    def test_cd_alone_and_back(self):
        (self.home / "inner").mkdir()
        pane = self.open()
        for entry, prompt in (("cd inner", "~/inner>"), ("cd", "~>"), ("cd -", "~/inner>")):
            pane.run(entry)
            self.assertEqual(pane.lines()[-1], prompt)

    def test_a_login_shell_takes_on_the_profile(self):
        self.write(".profile", "export FROM_PROFILE=yes\n")
        self.assertEqual(self.open(LEAT, "-l").run("$ENV[FROM_PROFILE]"), ["yes"])
        self.assertEqual(self.open().run("$ENV[FROM_PROFILE] ?? no"), ["no"])

    @needs("fzf")
    def test_the_fzf_example(self):
        self.configure((REPOSITORY / "examples/prompt/fzf.leat").read_text())
        self.write("my docs/it's here", "found\n")
        pane = self.open()
        pane.type("cat \x14")
        pane.expect("it's here")
        pane.type("here")
        pane.expect(r"^ +1/\d")
        pane.press("Enter")
        pane.expect(r"\A~> cat '.*here'\Z")
        pane.press("Enter")
        self.assertEqual(pane.finish(), ["found"])
        pane.clear()
        pane.press("C-r")
        pane.expect(r"^ +1/1")
        pane.press("Escape")
        pane.expect(r"\A~>\Z")


if __name__ == "__main__":
    unittest.main()
