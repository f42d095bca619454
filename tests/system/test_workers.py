"""What workers do with a terminal, with signals and with memory."""

import contextlib
import os
import pty
import signal
import unittest

from support import LEAT, TIME_LIMIT_SECONDS, LeatTest, is_running, wait_until

# Each notes its program's id, and has a cleanup that takes a moment.
GUARDED = "guard { sh -c 'echo $$ > $0.new; mv $0.new $0.pid; sleep 600' $name } " \
          "{ sleep 0.05; touch $name.cleaned }"


class Workers(LeatTest):
    def test_a_long_par_shows_progress_on_a_terminal(self):
        controller, terminal = pty.openpty()
        self.addCleanup(os.close, controller)
        self.environment["TERM"] = "xterm"
        script = """[quick, slow] | par 2 { |word|
          if $[word == 'slow'] { sh -c 'until [ -e go ]; do sleep 0.01; done' }
          echo $word
        }; ()"""
        self.write("t.leat", script)
        command = ["timeout", str(TIME_LIMIT_SECONDS), LEAT, "t.leat"]
        self.start(*command, stdout=terminal, stderr=terminal)
        os.close(terminal)
        shown = b""
        # Reading fails once the last process has closed the terminal.
        with contextlib.suppress(OSError):
            while True:
                shown += os.read(controller, 4096)
                if b"par: 1/2 done" in shown:
                    self.write("go", "")
        self.assertIn(b"\rpar: 1/2 done\x1b[K\r\x1b[Kslow\r\n", shown)

    def test_a_signal_runs_every_cleanup_once(self):
        names = ["worker", "item", "helper", "far", "script"]
        script = f"""
        let work = {{ |name| {GUARDED} }}
        spawn {{ work worker }}
        spawn {{ via [] {{ work helper }} }}
        spawn {{ via [env] {{ work far }} }}
        guard {{ [item] | par 1 $work }} {{ sleep 0.05; touch script.cleaned }}
        """
        for number, send in [(signal.SIGTERM, os.kill), (signal.SIGINT, os.killpg)]:
            with self.subTest(signal=number.name):
                shell = self.start(LEAT, "-c", script)
                wait_until(lambda: len(list(self.folder.glob("*.pid"))) == 4, "the programs")
                pids = [int(path.read_text()) for path in self.folder.glob("*.pid")]
                send(shell.pid, number)
                self.assertEqual(shell.wait(TIME_LIMIT_SECONDS), -number)
                self.assertEqual([pid for pid in pids if is_running(pid)], [])
                cleaned = [path.stem for path in self.folder.glob("*.cleaned")]
                self.assertCountEqual(cleaned, names)
                for path in list(self.folder.iterdir()):
                    path.unlink()

    def test_held_output_waits_in_a_file(self):
        script = """
        let job = spawn { head -c 20000000 /dev/zero; touch written }
        sh -c 'until [ -e written ]; do sleep 0.01; done; stat -L -c %s /proc/$PPID/fd/* | sort -n'
        cancel $job
        """
        sizes = self.leat("-c", script).stdout.split()
        self.assertGreater(int(sizes[-1]), 15_000_000)

    def test_a_handle_from_an_earlier_unit_is_admitted_at_its_await(self):
        units = """let job = spawn { from-json << '{"n": "x"}' }
        let found = await $job; $[$found[n] + 1]
        let found = await $job; upper $found[n]
        """
        result = self.leat("-i", stdin=units)
        self.assertIn('/n is the text "x"', result.stderr)
        self.assertEqual(result.stdout, "X\n")


if __name__ == "__main__":
    unittest.main()
