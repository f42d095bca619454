"""What the system tests share. Run them as `LEAT=BINARY python3 tests/system/test_TOPIC.py`."""

import os
import resource
import shutil
import signal
import subprocess
import sys
import tempfile
import time
import unittest
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parent.parent))

import harness  # noqa: E402

REPOSITORY = harness.REPOSITORY
TIME_LIMIT_SECONDS = harness.TIME_LIMIT_SECONDS
LEAT = Path(os.environ.get("LEAT", REPOSITORY / "build/release/leat")).resolve()
GIB = 1 << 30
LONG_RUN_SECONDS = 300

# The tests may have been started in the background or under nohup, which their children would
# inherit. A signal that has a handler is back at its default in a new program.
for inherited in (signal.SIGINT, signal.SIGQUIT, signal.SIGHUP):
    if signal.getsignal(inherited) == signal.SIG_IGN:
        signal.signal(inherited, lambda *_: None)

needs_landlock = unittest.skipUnless(harness.has_landlock(), "needs Landlock")


def needs(*programs):
    """Skips a test or class aloud unless these programs are on PATH."""
    missing = [program for program in programs if not shutil.which(program)]
    return unittest.skipIf(missing, f"needs {', '.join(missing)}")


def wait_until(condition, what="the condition"):
    """Polls until `condition()` is true, and gives its value. `what` may be a function."""
    deadline = time.monotonic() + TIME_LIMIT_SECONDS
    while not (value := condition()):
        if time.monotonic() > deadline:
            raise AssertionError(f"gave up waiting for {what() if callable(what) else what}")
        time.sleep(0.01)
    return value


def is_running(pid):
    """False for a process that is gone, or has ended and waits to be reaped."""
    try:
        return Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[0] != "Z"
    except (FileNotFoundError, ProcessLookupError):
        return False


class LeatTest(unittest.TestCase):
    """Each test gets an empty `self.folder`, and `self.environment` with leat on PATH."""

    # For `run_capped`. The untouched stacks of threads count too, so a test of many has none.
    data_limit = 4 * GIB

    def setUp(self):
        scratch = Path(self.enterContext(tempfile.TemporaryDirectory(prefix="leat-"))).resolve()
        self.environment = harness.make_environment(LEAT, scratch)
        self.folder = scratch / "work"
        self.folder.mkdir()

    def write(self, name, content):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    def start(self, *command, **options):
        """Starts a process in a session of its own, which is killed when the test ends."""
        defaults = {
            "cwd": self.folder,
            "env": self.environment,
            "stdin": subprocess.PIPE,
            "stdout": subprocess.PIPE,
            "stderr": subprocess.PIPE,
            "text": True,
            "start_new_session": True,
        }
        child = self.enterContext(subprocess.Popen(command, **(defaults | options)))
        self.addCleanup(harness.kill_session, child.pid)
        return child

    def run_program(self, *command, stdin=None, **options):
        """Runs a process to its end, feeding it the text `stdin`. Gives a `CompletedProcess`."""
        child = self.start(*command, **options)
        stdout, stderr = child.communicate(stdin, timeout=TIME_LIMIT_SECONDS)
        self.assertNotRegex(str(stderr), harness.SANITIZER_REPORT)
        return subprocess.CompletedProcess(command, child.returncode, stdout, stderr)

    def leat(self, *arguments, **options):
        return self.run_program(LEAT, *arguments, **options)

    def run_capped(self, *arguments, stdin=None):
        """Runs leat under caps on memory and on processor time, which a busy machine spares."""

        def cap():
            resource.setrlimit(resource.RLIMIT_CPU, (30, 30))
            _, most_descriptors = resource.getrlimit(resource.RLIMIT_NOFILE)
            resource.setrlimit(resource.RLIMIT_NOFILE, (most_descriptors, most_descriptors))
            if self.data_limit:
                resource.setrlimit(resource.RLIMIT_DATA, (self.data_limit, self.data_limit))

        shell = self.start(LEAT, *arguments, preexec_fn=cap)
        stdout, stderr = shell.communicate(stdin, timeout=LONG_RUN_SECONDS)
        return subprocess.CompletedProcess(shell.args, shell.returncode, stdout, stderr)

    def output_of(self, script, *arguments, **options):
        """What `leat -c SCRIPT` prints. It must succeed."""
        result = self.leat("-c", script, *arguments, **options)
        self.assertEqual(result.returncode, 0, result.stderr)
        return result.stdout
