"""Signals, kills and long runs: what is cleaned up, what is left, and how the shell dies."""

import fcntl
import os
import random
import signal
import termios
import time
import unittest

from support import LEAT, TIME_LIMIT_SECONDS, LeatTest, is_running, wait_until

SLEEPER = "sh -c 'sleep 60 & echo $! > pid; wait'"


class Interrupts(LeatTest):
    def start_script(self, script):
        return self.start(LEAT, "-c", script)

    def number_in(self, name):
        path = self.folder / name
        return int(wait_until(lambda: path.exists() and path.read_text(), name))

    def ending_of(self, shell):
        stdout, stderr = shell.communicate(timeout=TIME_LIMIT_SECONDS)
        return shell.returncode, stdout, stderr

    def test_each_signal_ends_the_tree_runs_cleanups_and_kills_the_shell(self):
        body = f"retry 3 {{ try {{ {SLEEPER} }} {{ |e| echo caught }} }}"
        script = f"guard {{ {body} }} {{ echo end }}"
        for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
            with self.subTest(number.name):
                shell = self.start_script(script)
                grandchild = self.number_in("pid")
                shell.send_signal(number)
                self.assertEqual(self.ending_of(shell), (-number, "end\n", ""))
                self.assertFalse(is_running(grandchild))
                (self.folder / "pid").unlink()

    def test_every_kind_of_wait_gives_way(self):
        os.mkfifo(self.folder / "fifo")
        waits = {
            "a pure loop": "let spin = { |n| spin $[n + 1] }; spin 0",
            "a read": "let _ = from-string",
            "an open": "cat < fifo",
            "a full pipe": "let say = { |n| echo $n; say $n }; say 1 | sleep 60",
            "a capture": "let _ = sleep 60",
            "a pause": "retry-after 2 60 { die again }",
            "a lock": "with-lock l { { with-lock l { echo in } } | { cat } }",
        }
        for name, wait in waits.items():
            with self.subTest(name):
                shell = self.start_script(f"guard {{ echo ready; {wait} }} {{ echo end }}")
                self.assertEqual(shell.stdout.readline(), "ready\n")
                time.sleep(0.02)
                shell.terminate()
                self.assertEqual(shell.wait(TIME_LIMIT_SECONDS), -signal.SIGTERM)
                self.assertEqual(shell.stdout.read(), "end\n")

    def test_every_stage_cleans_up(self):
        stage = "guard {{ echo 1 > {0}; sleep 60 }} {{ rm {0} }}"
        shell = self.start_script(" | ".join(stage.format(name) for name in "abc"))
        for name in "abc":
            self.number_in(name)
        shell.terminate()
        self.assertEqual(self.ending_of(shell), (-signal.SIGTERM, "", ""))
        self.assertEqual(os.listdir(self.folder), [])

    def test_a_first_signal_lets_a_cleanup_finish(self):
        wait = "sh -c 'echo $$ > pid; until [ -e go ]; do sleep 0.01; done'"
        shell = self.start_script(f"guard {{ () }} {{ {wait}; echo finished }}; echo after")
        self.number_in("pid")
        shell.terminate()
        self.write("go", "")
        self.assertEqual(self.ending_of(shell), (-signal.SIGTERM, "finished\n", ""))

    def test_another_signal_ends_a_cleanup_that_hangs(self):
        shell = self.start_script(f"guard {{ () }} {{ {SLEEPER} }}")
        grandchild = self.number_in("pid")
        wait_until(lambda: shell.terminate() or shell.poll() is not None, "the shell's death")
        self.assertEqual(shell.returncode, -signal.SIGTERM)
        self.assertFalse(is_running(grandchild))

    def test_ctrl_c_lets_a_program_finish_in_its_own_time(self):
        self.write("tidy", """
            trap 'sleep 0.1; echo tidied; exit 1' INT
            echo $$ > pid
            while :; do sleep 0.01; done
        """)
        keyboard, terminal = os.openpty()
        self.addCleanup(os.close, keyboard)
        self.addCleanup(os.close, terminal)

        def take_terminal():
            fcntl.ioctl(terminal, termios.TIOCSCTTY, 0)

        script = "guard { sh tidy ? echo caught } { echo end }"
        shell = self.start(LEAT, "-c", script, stdin=terminal, preexec_fn=take_terminal)
        self.number_in("pid")
        os.write(keyboard, b"\x03")
        self.assertEqual(self.ending_of(shell), (-signal.SIGINT, "tidied\nend\n", ""))

    def test_an_ignored_signal_stays_ignored(self):
        script = "sh -c 'kill -HUP $PPID'; echo alive"
        self.assertEqual(self.run_program("nohup", LEAT, "-c", script).stdout, "alive\n")

    def test_a_kill_during_a_redirect_leaves_only_the_old_file(self):
        self.write("backup", "good\n")
        shell = self.start_script("sh -c 'echo half; echo 1 > pid; exec sleep 60' > backup")
        self.number_in("pid")
        os.killpg(shell.pid, signal.SIGKILL)
        shell.wait()
        self.assertEqual(sorted(os.listdir(self.folder)), ["backup", "pid"])
        self.assertEqual((self.folder / "backup").read_text(), "good\n")

    def test_a_signal_at_any_moment_loses_nothing(self):
        script = """
            echo ready
            loop { |n|
              with-temp-dir { |dir|
                { seq 100 } | map-lines { |line| $line } | cat > $dir/numbers
                let text = cat $dir/numbers
                echo $text | cat > whole
              }
              `next $n
            } 0
        """
        whole = "".join(f"{number}\n" for number in range(1, 101))
        self.write("whole", whole)
        moments = random.Random(7)
        for _ in range(20):
            shell = self.start_script(script)
            shell.stdout.readline()
            time.sleep(moments.uniform(0, 0.03))
            shell.terminate()
            self.assertEqual(self.ending_of(shell), (-signal.SIGTERM, "", ""))
            self.assertEqual((self.folder / "whole").read_text(), whole)
            self.assertLessEqual(set(os.listdir(self.folder)), {"whole", "whole.partial"})
            self.assertEqual(os.listdir(self.environment["TMPDIR"]), [])


@unittest.skipIf(b"san_init" in LEAT.read_bytes(), "a sanitizer holds on to freed memory")
class LongRuns(LeatTest):
    REPORT = "sh -c 'grep VmRSS /proc/$PPID/status; ls /proc/$PPID/fd | wc -l'"

    def assert_flat(self, report):
        _, memory_before, _, open_before, _, memory_after, _, open_after = report.split()
        self.assertLess(int(memory_after) - int(memory_before), 256)
        self.assertEqual(open_after, open_before)

    def test_programs_leave_no_memory_or_descriptors_behind(self):
        turn = "{ |n| let _ = echo $n | cat; attempt { ^false > f } }"
        script = "; ".join(f"for !{{range 0 {n}}} {turn}; {self.REPORT}" for n in (20, 300))
        self.assert_flat(self.output_of(script))

    def test_units_leave_no_memory_behind(self):
        unit = "let d = from-json << '[2, 1]'\nlet low = minimum $d\n"
        session = "".join(f"{unit * count}{self.REPORT}\n" for count in (20, 500))
        self.assert_flat(self.leat("-i", stdin=session).stdout)


if __name__ == "__main__":
    unittest.main()
