"""Typing, drawing, completion and results at the prompt."""

import json
import unittest

from terminal import PromptTest


class Editing(PromptTest):
    def test_open_syntax_continues_and_is_recalled_whole(self):
        pane = self.open()
        pane.type("for [1, 2] { |n|\recho $[n * 11]\r}\r")
        entry = ["~> for [1, 2] { |n|", "     echo $[n * 11]", "   }"]
        self.assertEqual(pane.expect_prompt(5), [*entry, "11", "22", "~>"])
        pane.press("Up", "Enter")
        self.assertEqual(pane.expect_prompt(10)[5:], [*entry, "11", "22", "~>"])

    def test_a_paste_runs_nothing_until_enter(self):
        pane = self.open()
        pane.paste("touch one\n\ttouch two\n")
        pane.expect_cursor(3, 2)
        self.assertFalse((self.home / "one").exists())
        pane.press("Enter")
        pane.expect_prompt(2)
        self.assertTrue((self.home / "two").exists())

    def test_wide_and_combining_characters_wrap_and_resize(self):
        pane = self.open(size=(20, 10))
        pane.type("echo " + "漢" * 7 + "e\u0301")
        pane.expect_cursor(3, 1)
        pane.press("Left", "Left", "x")
        pane.expect_cursor(1, 1)
        pane.tmux("resize-window", "-x", 40)
        pane.press("End", "y")
        pane.expect_cursor(25, 0)
        self.assertEqual(pane.lines(), ["~> echo 漢漢漢漢漢漢x漢e\u0301y"])
        pane.tmux("resize-window", "-x", 9)
        pane.press("Enter")
        pane.expect(r"^漢漢漢漢漢漢x漢e\u0301y$", "-J")

    def test_an_entry_taller_than_the_window_scrolls(self):
        pane = self.open(size=(30, 5))
        pane.paste("\n".join(f"echo line{number}" for number in range(9)))
        pane.expect(r"\A   echo line4$")
        pane.press(*["Up"] * 8)
        pane.expect(r"\A~> echo line0$")

    def test_output_without_a_line_end_is_kept(self):
        self.assertEqual(self.open().run("printf abc"), ["abc⏎"])

    def test_colours_and_the_underlined_error(self):
        pane = self.open(NO_COLOR="")
        pane.type("let n = 'a'; no-such-program $[n + 1]")
        pane.expect(r"\x1b\[35mlet.*\x1b\[33m'a'.*\x1b\[31mno-such-program.*\x1b\[4m", "-e")
        self.assertEqual(len(pane.lines()), 2)
        pane.press("C-c")
        self.assertEqual(pane.expect_prompt(1)[1:], ["~>"])

    def test_no_color(self):
        pane = self.open()
        pane.run("let n = 'a'; [[a: $n]]")
        self.assertNotIn("\x1b", pane.screen("-e"))

    def test_a_dumb_terminal_gets_no_escape(self):
        pane = self.open(TERM="dumb", NO_COLOR="")
        pane.tmux("pipe-pane", f"cat > {self.home}/written")
        pane.type("lost\x03")
        pane.expect_prompt(1)
        pane.type("[[a:\r")
        pane.expect(r"^\.\.\.$")
        pane.type("12]]\r")
        pane.expect(r"^12$")
        pane.type("upper 1\r")
        written = self.home / "written"
        pane.wait(lambda: written.exists() and b"[2]> " in written.read_bytes(), "the refusal")
        self.assertNotIn(b"\x1b", written.read_bytes())


class Completion(PromptTest):
    def test_awkward_file_names_reach_the_program(self):
        names = ["a b", "b'c", 'c"$d', "d*{x,y}", "e\x1b[31m\n", "-f", "42", "~g", "#h", "i;|&(!"]
        for number, name in enumerate(names):
            self.write(f"odd/{name}", f"file {number}\n")
        pane = self.open()
        pane.run("cd odd")
        for quote in ("", "'", '"'):
            starts = [(quote or ("" if name[0].isalnum() else "\\")) + name[0] for name in names]
            pane.start("cat " + "".join(start + "\t" for start in starts))
            pane.expect("\n".join(f"file {number}" for number in range(len(names))))
            pane.expect_prompt(1)

    def test_paths_programs_and_names(self):
        self.write("my docs/Notes.txt", "")
        self.write("my.txt", "")
        self.write("tools/frobnicate", "").chmod(0o755)
        pane = self.open()
        pane.run('export PATH "$ENV[HOME]/tools:$ENV[PATH]"; let place = \'my docs\'')
        for typed, completed in [
            ("frob\t", "frobnicate"),
            ("cd m\t", r"cd my\ docs/"),
            ("ls ~/my\\ \tn\t", r"ls ~/my\ docs/Notes.txt"),
            ("ls $pla\t/\t", "ls $place/Notes.txt"),
            ("ls | ./to\t\t", "ls | ./tools/frobnicate"),
            ("ls --x=my.\t", "ls --x=my.txt"),
            ("echo !{from-jsonl < my.\t", "echo !{from-jsonl < my.txt"),
        ]:
            pane.clear()
            pane.type(typed)
            pane.expect_line(completed)

    def test_names_show_their_types(self):
        pane = self.open()
        pane.run("let total = 3; let title = 'x'")
        pane.clear()
        pane.type("echo $t\t")
        pane.expect(r"title +String +total +Int")
        pane.press("Tab", "Tab", "Enter")
        pane.expect_line("echo $total")

    def test_a_module_offers_its_names_and_their_types(self):
        self.write("lib.leat", "let shout = { |text| upper $text }; let size = 3")
        pane = self.open()
        pane.run("let m = use lib.leat")
        pane.type("m.s\t")
        pane.expect(r"m.shout +\{String -> String\} +m.size +Int")

    def test_fields_come_from_decoded_data(self):
        self.write("d.json", json.dumps({"items": [{"name": "a", "spec": {"a.b/c": 7}}]}))
        pane = self.open()
        pane.run("let d = from-json < d.json")
        for typed, completed in [
            ("$d[\t[0][s\t\t", "$d[items][0][spec]['a.b/c']"),
            ('echo "is $d[it\t', 'echo "is $d[items]'),
            ("$d[items] | take 1 | map { |p| $p[n\t", "$d[items] | take 1 | map { |p| $p[name]"),
        ]:
            pane.clear()
            pane.type(typed)
            pane.expect_line(completed)


class Results(PromptTest):
    def test_a_table_fits_the_window(self):
        pane = self.open(size=(60, 14))
        lines = pane.run("range 0 500 | map { |n| [n: $n, t: !{pad-left 99 x}] }")
        self.assertEqual(lines[0].split(), ["n", "t"])
        self.assertTrue(lines[1].endswith("…"), lines)
        self.assertIn(str(500 - len(lines) + 2), lines[-1])
        self.assertEqual(pane.run("length $it"), ["500"])
        self.assertEqual(pane.run("$[it + 1]"), ["501"])

    def test_nested_data_is_indented_and_cuts_are_marked(self):
        pane = self.open()
        lines = pane.run("[a: [b: `ok 1], c: !{range 0 12 | map { |n| [$n] }}, d: !{range 0 99}]")
        self.assertEqual(lines[-4:], ["    2,", "    … 96 more items", "  ]", "}"])
        self.assertIn('    "b": `ok 1', lines)

    def test_control_characters_never_reach_the_terminal(self):
        (self.home / "x\x1b[31m").mkdir()
        pane = self.open()
        for entry in ('"a\\e[31m"', '[["a\\e[31m": "\\e[31m"]]', '[a: ["\\u{9b}31m"]]', "cd x\t"):
            self.assertIn("31m", "".join([*pane.run(entry), pane.lines()[-1]]))
            self.assertNotIn("\x1b", pane.screen("-e"))

    def test_a_session_survives_refusals_and_failures(self):
        pane = self.open()
        pane.run("""let d = from-json << '{"n": 1, "s": "x"}'""")
        self.assertIn("/s is the text", pane.run("touch ran; $[$d[s] + 1]")[0])
        self.assertFalse((self.home / "ran").exists())
        pane.run("let kept = upper $d[s]; sh -c 'exit 3'; let lost = 1")
        self.assertEqual(pane.lines()[-1], "~ [3]>")
        self.assertEqual(pane.run("$kept"), ["X"])
        self.assertIn("lost", pane.run("$lost")[0])


if __name__ == "__main__":
    unittest.main()
