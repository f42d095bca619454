"""Times whole processes, after checking that they all print the same."""

import hashlib
import os
import random
import statistics
import subprocess
import time
from dataclasses import dataclass
from pathlib import Path

from workload import find_program

SECONDS_PER_SIDE = 1.0
FEWEST_RUNS = 3
MOST_RUNS = 300


class BenchError(Exception):
    """A side failed, or its output differs from leat's."""


@dataclass
class Measurement:
    name: str
    seconds: float
    peak_bytes: int


@dataclass
class Trial:
    seconds: float
    peak_bytes: int
    digest: bytes
    start_of_output: bytes


def run_trial(name: str, command: list[str], is_ordered: bool, scratch: Path) -> Trial:
    # A child's peak counts its parent's memory, so the parent must be a small program.
    watcher = [find_program("time"), "--format=%M", f"--output={scratch}/peak"]
    with (scratch / "output").open("wb") as file:
        start = time.perf_counter()
        child = subprocess.run(
            watcher + command,
            stdin=subprocess.DEVNULL,
            stdout=file,
            stderr=subprocess.PIPE,
            check=False,
        )
        seconds = time.perf_counter() - start
    if child.returncode != 0:
        raise BenchError(f"{name} failed:\n{child.stderr.decode(errors='replace')[:2000]}")
    output = (scratch / "output").read_bytes()
    if not is_ordered:
        output = b"\n".join(sorted(output.splitlines()))
    peak_bytes = int((scratch / "peak").read_text()) * 1024
    return Trial(seconds, peak_bytes, hashlib.sha256(output).digest(), output[:200])


def time_once(command: list[str]) -> float:
    environment = dict(os.environb)
    streams = [(os.POSIX_SPAWN_OPEN, stream, os.devnull, os.O_RDWR, 0) for stream in (0, 1)]
    start = time.perf_counter()
    child = os.posix_spawn(command[0], command, environment, file_actions=streams)
    _, status = os.waitpid(child, 0)
    seconds = time.perf_counter() - start
    if status != 0:
        raise BenchError(f"{' '.join(command)} failed on a later run")
    return seconds


def runs_for(name: str, trials: dict[str, Trial]) -> int:
    seconds = trials[name].seconds
    fastest_peer = min((trials[peer].seconds for peer in trials if peer != "leat"), default=0)
    if name != "leat" and seconds > max(SECONDS_PER_SIDE, 2 * fastest_peer):
        return 1
    return min(MOST_RUNS, max(FEWEST_RUNS, round(SECONDS_PER_SIDE / seconds)))


def measure(commands: dict[str, list[str]], is_ordered: bool, scratch: Path) -> list[Measurement]:
    """Gives medians. The sides take turns, so that a drifting machine slows them alike."""
    trials = {name: run_trial(name, line, is_ordered, scratch) for name, line in commands.items()}
    for name, trial in trials.items():
        if trial.digest != trials["leat"].digest:
            raise BenchError(
                f"the outputs differ:\n  leat: {trials['leat'].start_of_output!r}"
                f"\n  {name}: {trial.start_of_output!r}"
            )
    times: dict[str, list[float]] = {name: [] for name in commands}
    runs = {name: runs_for(name, trials) for name in commands}
    order = random.Random(0)
    for turn in range(max(runs.values())):
        # The side that follows a large program finds the processor's caches cold.
        for name in order.sample(list(commands), len(commands)):
            if turn < runs[name]:
                times[name].append(time_once(commands[name]))
    return [
        Measurement(name, statistics.median(times[name]), trial.peak_bytes)
        for name, trial in trials.items()
    ]
