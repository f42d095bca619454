"""Job control, and the state of the terminal around programs."""

import os
import signal
import unittest

from support import is_running, needs
from terminal import PromptTest

ENDLESS = "warn looping; loop { |n| `next $n } 0"


class Interrupts(PromptTest):
    def test_ctrl_c_ends_a_program_and_the_rest_of_its_entry(self):
        pane = self.open()
        pane.start("guard { sleep 99; touch after } { sh -c 'echo cleaned' }")
        pane.expect_foreground("sleep")
        pane.press("C-c")
        self.assertEqual(pane.finish(), ["^Ccleaned"])
        self.assertEqual(pane.lines()[-1], "~ [130]>")
        self.assertFalse((self.home / "after").exists())

    def test_a_program_may_take_ctrl_c_as_its_own(self):
        self.write("tough", "trap 'exit 0' INT; echo ready; while :; do sleep 0.05; done")
        pane = self.open()
        pane.start("sh tough; echo after")
        pane.expect("^ready")
        pane.press("C-c")
        self.assertEqual(pane.finish(), ["ready", "^Cafter"])

    def test_a_pure_loop_stops_resumes_and_ends(self):
        pane = self.open()
        pane.start(f"let kept = 5; {ENDLESS}")
        pane.expect("^looping")
        pane.press("C-z")
        self.assertIn("[1] stopped", pane.finish()[-1])
        pane.start("fg")
        pane.expect("^let kept")
        pane.press("C-c")
        pane.finish()
        self.assertEqual(pane.run("[$kept, !{jobs | length}]"), ["[5, 0]"])

    def test_ctrl_c_spares_an_earlier_worker(self):
        os.mkfifo(self.home / "gate")
        pane = self.open()
        pane.run("let worker = spawn { cat gate }")
        with open(self.home / "gate", "w") as gate:
            pane.start(ENDLESS)
            pane.expect("^looping")
            pane.press("C-c")
            pane.finish()
            gate.write("alive\n")
        self.assertEqual(pane.run("await $worker"), ["alive"])

    def test_ctrl_c_reaches_a_busy_last_stage(self):
        pane = self.open()
        pane.start(f"yes | each-line {{ |_| {ENDLESS} }}")
        pane.expect("^looping")
        pane.press("C-c")
        pane.expect(r"\[130\]>\Z")

    def test_a_hang_up_runs_cleanups_and_ends_jobs(self):
        pane = self.open()
        pane.run("guard { sh -c 'echo $$ > pid; exec sleep 99' } { touch cleaned } &")
        pid = self.home / "pid"
        pane.wait(lambda: pid.exists() and pid.read_text(), "the job")
        os.kill(pane.pid, signal.SIGHUP)
        pane.expect_exit(signal.SIGHUP.value)
        self.assertTrue((self.home / "cleaned").exists())
        self.assertFalse(is_running(int(pid.read_text())))


class Stopping(PromptTest):
    def test_a_pipeline_with_a_leat_stage_is_one_job(self):
        pane = self.open()
        pane.start("cat | map-lines { |l| upper $l } | cat")
        pane.type("one\r")
        pane.expect("^ONE$")
        names = pane.foreground()
        self.assertEqual(len(names), 3)
        pane.press("C-z")
        pane.finish()
        self.assertRegex(pane.run("jobs")[1], r"1 +stopped +\[\d+,\d+,\d+\] +cat \| map-lines")
        pane.start("fg")
        pane.expect_foreground(*names)
        pane.type("two\r\x04")
        self.assertEqual(pane.finish()[1:], ["two", "TWO"])

    def test_a_stopped_entry_goes_on_where_it_was(self):
        self.write("inner/file", "old\n")
        pane = self.open()
        pane.start("cd inner; cat > file; let x = head -1; export A b; upper $x")
        pane.expect_foreground("cat")
        pane.press("C-z")
        pane.finish()
        self.assertEqual(pane.run("export C d; cat file"), ["old"])
        pane.start("fg %1")
        pane.expect_foreground("cat")
        pane.type("new\r\x04")
        pane.expect_foreground("head")
        pane.type("line\r")
        self.assertEqual(pane.finish()[-1], "LINE")
        self.assertEqual(pane.run("cat file; echo $x $ENV[A] $ENV[C]"), ["new", "line b d"])

    def test_background_jobs_report_their_end(self):
        os.mkfifo(self.home / "gate")
        pane = self.open()
        pane.start("sh -c 'read x < gate; exit 4'")
        pane.expect_foreground("sh")
        pane.press("C-z")
        pane.finish()
        self.assertEqual(pane.run("bg"), ["[1] running  sh -c 'read x < gate; exit 4'"])
        self.assertEqual(pane.run("sleep 99 &"), ["[2] running  sleep 99"])
        pane.type("half typed")
        pane.expect_line("half typed")
        (self.home / "gate").write_text("\n")
        pane.expect(r"^\[1\] failed .*\n.*4")
        pane.expect_line("half typed")
        pane.start("kill-job sleep")
        pane.expect(r"^\[2\] killed +sleep 99")
        self.assertIn("there is no job", pane.run("fg")[0])

    def test_a_background_reader_stops_until_it_has_the_terminal(self):
        pane = self.open()
        for reader in ("head -1", "echo !{from-line}"):
            pane.start(f"{reader} &")
            pane.expect(r"^\[1\] stopped")
            pane.start("fg")
            pane.expect(r"\A.*\n(head|echo)")
            pane.type("text\r\x04" if "from" in reader else "text\r")
            self.assertEqual(pane.finish()[-2:], ["text", "text"])

    def test_leaving_jobs_takes_two_tries(self):
        pane = self.open()
        pane.run("sleep 99 &")
        self.assertIn("exit again", pane.run("exit 7")[-1])
        pane.start("exit 7")
        pane.expect_exit(7)


class Modes(PromptTest):
    def test_whatever_a_program_leaves_is_undone(self):
        self.write("wreck", r"stty raw -echo; printf '\033[?1049h\033[?25l\033[?1000h'; kill -9 $$")
        pane = self.open()
        usual = pane.run("stty -g")
        pane.start("sh wreck")
        pane.expect(r"\[137\]>\Z")
        self.assertEqual(pane.ask("#{alternate_on} #{cursor_flag} #{mouse_any_flag}"), "0 1 0")
        self.assertEqual(pane.run("stty -g"), usual)

    def test_a_stopped_job_gets_its_modes_back(self):
        pane = self.open()
        usual = pane.run("stty -g")
        own = pane.run("sh -c 'stty -echo; stty -g; kill -TSTP $$; stty -g'")[0]
        self.assertEqual(pane.run("stty -g"), usual)
        self.assertEqual(pane.run("fg")[1], own)

    def test_the_outer_shell_gets_the_terminal_back(self):
        pane = self.open("sh", "-c", "stty -g > before; leat; stty -g | cmp - before && head -1")
        pane.press("C-d")
        pane.expect_foreground("head", "sh")

    @needs("nvim", "less")
    def test_full_screen_programs(self):
        pane = self.open()
        pane.start("nvim --clean -n notes")
        pane.expect(r"^~\n~$")
        pane.type("ihello\x0f:stopinsert\r")
        pane.expect("^hello")
        pane.press("C-z")
        pane.expect(r"^\[1\] stopped")
        pane.start("seq 1000 | less")
        pane.expect(r"^23\n:")
        pane.press("C-z")
        pane.expect(r"^\[2\] stopped")
        pane.start("fg 1")
        pane.expect(r"^hello\n~$")
        pane.type(":wq\r")
        pane.finish()
        pane.start("fg")
        pane.expect(r"^23\n:")
        pane.press("q")
        pane.expect(r"^~>\Z")
        self.assertEqual((self.home / "notes").read_text(), "hello\n")


if __name__ == "__main__":
    unittest.main()
