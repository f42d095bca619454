"""Times the first prompt and the echo of a key, on a pseudo-terminal with a long history."""

import os
import pty
import random
import select
import statistics
import sys
import tempfile
import time
from pathlib import Path

ENTRIES = 100_000
WORDS = "git make cargo docker kubectl status build logs --all -v src/main.cpp from-json | test"
# Nothing in the history matches, so each key searches all of it.
TYPED = "let unheard = range 0 10 | map { |n| $[n * 2] } | sum"
KEY_GAP_SECONDS = 0.02


class Prompt:
    def __init__(self, leat: str, home: str) -> None:
        environment = {"HOME": home, "PATH": os.environ["PATH"], "TERM": "xterm-256color"}
        self.pid, self.terminal = pty.fork()
        if self.pid == 0:
            os.chdir(home)
            # The clock starts here, so that Python's own fork is not counted.
            os.write(1, b"%d;" % time.monotonic_ns())
            os.execve(leat, [leat], environment)
        written = self.read_until(b"> ")
        self.start_milliseconds = (time.monotonic_ns() - int(written.split(b";")[0])) / 1e6

    def read_until(self, wanted: bytes) -> bytes:
        written = b""
        while wanted not in written:
            if not select.select([self.terminal], [], [], 10)[0]:
                sys.exit(f"the prompt never wrote {wanted!r}, only {written!r}")
            written += os.read(self.terminal, 65536)
        return written

    def type(self, keys: str) -> None:
        os.write(self.terminal, keys.encode())

    def echo_milliseconds(self, key: str) -> float:
        """From the key to the drawing that ends with the cursor's move."""
        while select.select([self.terminal], [], [], KEY_GAP_SECONDS)[0]:
            os.read(self.terminal, 65536)
        start = time.monotonic_ns()
        self.type(key)
        self.read_until(b"C")
        return (time.monotonic_ns() - start) / 1e6

    def close(self) -> None:
        os.close(self.terminal)
        os.waitpid(self.pid, 0)


def write_history(home: Path, entries: int) -> None:
    chance = random.Random(1)
    words = WORDS.split()
    path = home / ".local/state/leat/history"
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("w") as file:
        for number in range(entries):
            entry = " ".join(chance.choices(words, k=chance.randint(2, 9)))
            file.write(f"v1\t{entry} {number}\t{1_700_000_000 + number}\n")


def report(title: str, times: list[float]) -> None:
    slow = statistics.quantiles(times, n=20, method="inclusive")[-1]
    print(f"{title}, {ENTRIES:,} history entries: median\t{statistics.median(times):.2f} ms")
    print(f"{title}, {ENTRIES:,} history entries: 95th percentile\t{slow:.2f} ms")


def main() -> None:
    leat = os.path.abspath(sys.argv[1])
    starts: list[float] = []
    first_keys: list[float] = []
    with tempfile.TemporaryDirectory() as home:
        write_history(Path(home), ENTRIES)
        for _ in range(max(5, round(40 * float(sys.argv[2])))):
            prompt = Prompt(leat, home)
            starts.append(prompt.start_milliseconds)
            first_keys.append(prompt.echo_milliseconds("g"))
            prompt.close()
        prompt = Prompt(leat, home)
        keys = [prompt.echo_milliseconds(key) for key in TYPED]
        searches = [prompt.echo_milliseconds(key) for key in "\x12make status build 7 unheard"]
        prompt.close()
    report("First prompt", starts)
    report("Key echo", keys + first_keys)
    report("Key echo in Ctrl-R", searches)


if __name__ == "__main__":
    main()
