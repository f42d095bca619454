"""A leat prompt inside a private tmux server. Tests wait for what the screen shows."""

import os
import re
import shlex
import signal
import subprocess
from pathlib import Path

from support import LEAT, LeatTest, harness, needs, wait_until

EMPTY_PROMPT = re.compile(r"\S+( \[\d+\])?>")


class Pane:
    def __init__(self, test, number, command, size, variables):
        self.socket = test.folder.parent / f"tmux{number}"
        self.environment = test.environment | {"SHELL": "/bin/sh"}
        settings = test.folder.parent / "tmux.conf"
        settings.write_text("set -g status off\nset -g remain-on-exit on\nset -s escape-time 0\n")
        assignments = [f"{name}={value}" for name, value in variables.items()]
        self.pid = int(
            self.tmux(
                *("-f", settings, "new-session", "-dP", "-F", "#{pane_pid}", "-c", test.folder),
                *("-x", size[0], "-y", size[1]),
                "exec " + shlex.join(["env", *assignments, *map(str, command)]),
            )
        )
        test.addCleanup(self.close)

    def close(self):
        screen = self.screen("-S", "-")
        harness.kill_session(self.pid)
        self.tmux("kill-server")
        assert not harness.SANITIZER_REPORT.search(screen), screen

    def tmux(self, *arguments):
        command = ["tmux", "-u", "-S", self.socket, *map(str, arguments)]
        return subprocess.check_output(command, env=self.environment, text=True, errors="replace")

    def ask(self, form):
        return self.tmux("display-message", "-p", form).strip()

    def screen(self, *options):
        return self.tmux("capture-pane", "-p", *options).rstrip()

    def lines(self):
        return self.screen().splitlines()

    def press(self, *keys):
        self.tmux("send-keys", *keys)

    def type(self, text):
        self.tmux("send-keys", "-H", *(f"{byte:02x}" for byte in text.encode()))

    def paste(self, text):
        self.tmux("set-buffer", text, ";", "paste-buffer", "-p")

    def wait(self, condition, what):
        return wait_until(condition, lambda: f"{what} on this screen:\n{self.screen('-e')}")

    def expect(self, pattern, *options):
        """Waits for a match anywhere; `^` and `$` match at each line."""
        return self.wait(lambda: re.search(pattern, self.screen(*options), re.M), pattern)

    def expect_line(self, text):
        """Waits until the last line is a prompt and this text."""
        self.expect(r"> " + re.escape(text) + r"\Z")

    def expect_cursor(self, column, row):
        place = f"{column} {row}"
        self.wait(lambda: self.ask("#{cursor_x} #{cursor_y}") == place, f"the cursor at {place}")

    def expect_prompt(self, lines_above=0):
        def is_ready():
            lines = self.lines()
            return len(lines) > lines_above and EMPTY_PROMPT.fullmatch(lines[-1]) and lines

        return self.wait(is_ready, "an empty prompt")

    def clear(self):
        self.press("C-e", "C-u", "C-l")
        self.wait(lambda: EMPTY_PROMPT.fullmatch(self.screen()), "only a prompt")

    def start(self, entry):
        self.clear()
        self.type(entry + "\r")

    def finish(self):
        """The lines between the entry and the next prompt."""
        return self.expect_prompt(1)[1:-1]

    def run(self, entry):
        self.start(entry)
        return self.finish()

    def foreground(self):
        """The names of the processes in the group that has the terminal."""
        group = Path(f"/proc/{self.pid}/stat").read_text().rpartition(")")[2].split()[5]
        names = []
        for entry in filter(str.isdigit, os.listdir("/proc")):
            try:
                if os.getpgid(int(entry)) == int(group):
                    names.append(Path(f"/proc/{entry}/comm").read_text().strip())
            except OSError:
                continue
        return sorted(names)

    def expect_foreground(self, *names):
        self.wait(lambda: self.foreground() == sorted(names), f"{names} in the foreground")

    def expect_exit(self, status):
        def ended():
            # tmux can miss the signal of a pane that ends as its terminal closes, and not reap it.
            os.kill(int(self.ask("#{pid}")), signal.SIGCHLD)
            return self.ask("#{pane_dead_status}#{pane_dead_signal}") == str(status)

        self.wait(ended, f"the end, with {status}")


@needs("tmux")
class PromptTest(LeatTest):
    def setUp(self):
        super().setUp()
        self.home = Path(self.environment["HOME"])
        self.folder = self.home
        self.history = self.home / ".local/state/leat/history"
        self.panes = 0

    def configure(self, text):
        self.write(".config/leat/rc.leat", text)

    def open(self, *command, size=(80, 24), ready=True, **variables):
        self.panes += 1
        pane = Pane(self, self.panes, command or [LEAT], size, variables)
        if ready:
            pane.expect_prompt()
        return pane
