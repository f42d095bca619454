"""Signals and kills: what is cleaned up, what is left, and how the shell dies."""

import fcntl
import os
import random
import signal
import termios
import time
import unittest

from support import LEAT, TIME_LIMIT_SECONDS, LeatTest, is_running, wait_until
from workloads import OLD, WHOLE, WORKLOADS, WorkloadTest, processes_in

ROUNDS = int(os.environ.get("LEAT_SIGNAL_ROUNDS", "4"))
SLEEPER = "sh -c 'sleep 60 & echo $! > pid; wait'"


def open_terminal(test):
    """Gives its keyboard, and the options that start a process on it."""
    keyboard, terminal = os.openpty()
    test.addCleanup(os.close, keyboard)
    test.addCleanup(os.close, terminal)
    return keyboard, {
        "stdin": terminal,
        "preexec_fn": lambda: fcntl.ioctl(terminal, termios.TIOCSCTTY, 0),
    }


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
        keyboard, on_terminal = open_terminal(self)
        script = "guard { sh tidy ? echo caught } { echo end }"
        shell = self.start(LEAT, "-c", script, **on_terminal)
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


class AnyMoment(WorkloadTest):
    """The moments are seeded, but where in the script each one falls is up to the scheduler."""

    def strike(self, name, moment, send, number):
        script = f"echo ready; loop {{ |n| {self.script_for(name)}; `next $n }} 0"
        shell = self.start(LEAT, "-c", f"guard {{ {script} }} {{ echo end }}")
        self.assertEqual(shell.stdout.readline(), "ready\n")
        time.sleep(moment)
        send(shell.pid, number)
        self.assertEqual(shell.wait(TIME_LIMIT_SECONDS), -number)
        return shell

    def test_a_signal_runs_the_cleanups_and_loses_nothing(self):
        choices = random.Random(7)
        for name in list(WORKLOADS) * ROUNDS:
            number = choices.choice([signal.SIGINT, signal.SIGTERM, signal.SIGHUP])
            send = choices.choice([os.kill, os.killpg])
            with self.subTest(name, signal=number.name, by=send.__name__):
                shell = self.strike(name, choices.uniform(0, 0.03), send, number)
                self.assert_nothing_is_lost_or_left()
                self.assertEqual(shell.communicate(timeout=TIME_LIMIT_SECONDS), ("end\n", ""))

    def test_a_kill_leaves_the_old_file_or_the_new(self):
        moments = random.Random(8)
        for name in ["a program", "stages in leat", "par", "a helper"] * ROUNDS:
            with self.subTest(name):
                self.strike(name, moments.uniform(0, 0.03), os.killpg, signal.SIGKILL)
                wait_until(lambda: not processes_in(self.folder), "the helper to notice")
                self.assertIn((self.folder / "result").read_text(), (OLD, WHOLE))

    def test_a_kill_while_a_linked_file_is_overwritten_leaves_the_new_content(self):
        size = 200_000_000
        for _ in range(20):
            self.write("result", OLD)
            (self.folder / "link").unlink(missing_ok=True)
            os.link(self.folder / "result", self.folder / "link")
            shell = self.start(LEAT, "-c", f"truncate -s {size} /dev/stdout > result")
            while (self.folder / "link").stat().st_size == len(OLD) and shell.poll() is None:
                pass
            shell.kill()
            shell.wait()
            if (self.folder / "link").stat().st_size < size:
                sizes = [path.stat().st_size for path in self.folder.glob("result.new-*")]
                self.assertEqual(sizes, [size])
                return
        self.skipTest("every copy was over before the kill")


class KilledHelper(LeatTest):
    def assert_is_lost(self, script):
        result = self.leat("-c", script)
        self.assertEqual(result.returncode, 128 + signal.SIGKILL)
        self.assertRegex(result.stderr, r"^error\[R0022\]: .* was lost .*it died of SIGKILL")
        wait_until(lambda: not processes_in(self.folder), lambda: processes_in(self.folder))

    def test_its_programs_and_theirs_are_ended(self):
        block = "{ sh -c 'sleep 600 & kill -KILL $PPID; wait' }"
        self.environment["LEAT_STAGES"] = "helper"
        for script in (f"via [] {block}", f"let _ = via [] {block}", f"{block} | cat"):
            with self.subTest(script):
                self.assert_is_lost(script)

    def test_on_a_terminal_its_orphans_are_ended_and_nothing_else(self):
        """The script looks before it ends, since the terminal then hangs up on what is left."""
        script = """
            sh -c 'sleep 600 > /dev/null 2>&1 & echo $! > other'
            attempt { via [] {
              let daemon = detach daemon sleep 600; echo $daemon[pid] > daemon
              sh -c '(sleep 600 & echo $! > orphan); sleep 600 & echo $! > child; kill -9 $PPID'
            } }
            echo lost; let _ = from-line
        """
        shell = self.start(LEAT, "-c", script, **open_terminal(self)[1])
        self.assertEqual(shell.stdout.readline(), "lost\n")
        ids = {path.name: int(path.read_text()) for path in self.folder.iterdir()}
        self.addCleanup(os.kill, ids["daemon"], signal.SIGKILL)
        self.assertEqual({name for name in ids if is_running(ids[name])}, {"other", "daemon"})

    def test_the_programs_of_one_behind_a_transport_are_ended(self):
        self.assert_is_lost("via [env] { sh -c 'kill -KILL $PPID; exec sleep 600' }")

    def test_the_file_that_it_was_writing_stays(self):
        self.write("result", OLD)
        self.assert_is_lost("via [] { sh -c 'echo half; kill -KILL $PPID' } > result")
        self.assertEqual((self.folder / "result").read_text(), OLD)
        self.assertEqual((self.folder / "result.partial").read_text(), "half\n")


if __name__ == "__main__":
    unittest.main()
