#!/usr/bin/env python3
"""Times each builtin on 100 thousand and 1 million elements, beside Python 3.14.

Usage: library.py LEAT SCALE [--all] [BUILTIN | SUITE]... It prints the worst few, or with --all
every one. bench/README.md describes the suites, which are in library_jobs/.
"""

import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

from library_jobs.hosts import HOSTS
from library_jobs.suites import RESULTS, Job, Suite, read_suites

WORST_SHOWN = 3
TRIES = 3
# Below this, the clock's noise is larger than the figure.
LEAST_SECONDS = 1e-4
# These end the process, or hand the terminal or a signal to a job. They take no data.
UNTIMED = {"exit", "quit", "exec", "fg", "bg", "kill-job"}


@dataclass
class Result:
    seconds: float
    sample: object


@dataclass
class Timing:
    name: str
    small: float
    large: float
    python: float | None

    def growth(self) -> float:
        return self.large / max(self.small, LEAST_SECONDS)

    def lead(self) -> float:
        if self.python is None:
            return float("inf")
        return max(self.python, LEAST_SECONDS) / max(self.large, LEAST_SECONDS)

    def row(self) -> str:
        lead = "no peer" if self.python is None else f"{self.lead():.1f}× Python's speed"
        growth = f"{self.growth():.0f}× its time on a tenth"
        return f"`{self.name}`\t{self.large * 1000:.1f} ms, {lead}, {growth}"


def run(host: str, program: str, source: str, folder: Path) -> dict[str, Result]:
    """Gives each job's best result over a few runs."""
    best: dict[str, Result] = {}
    for _ in range(TRIES):
        HOSTS[host](program, source, folder)
        for line in (folder / RESULTS).read_text().splitlines():
            name, seconds, sample = json.loads(line).values()
            if name not in best or seconds < best[name].seconds:
                best[name] = Result(seconds, sample)
        (folder / RESULTS).unlink()
    return best


def time_suite(suite: Suite, jobs: list[Job], leat: str, count: int) -> list[Timing]:
    python = shutil.which("python3.14") or sys.exit("python3.14 is not on PATH")
    # A disk takes minutes over a million files.
    with tempfile.TemporaryDirectory(dir="/dev/shm" if suite.files else None) as name:
        folder = Path(name).resolve()
        suite.prepare(folder, count // 10)
        small = run(suite.host, leat, suite.leat_source(jobs, count // 10), folder)
        suite.prepare(folder, count)
        large = run(suite.host, leat, suite.leat_source(jobs, count), folder)
        peers = run("script", python, suite.python_source(jobs, count), folder)
    for name, peer in peers.items():
        if large[name].sample != peer.sample:
            sys.exit(f"{name}: leat gives {large[name].sample}, and Python {peer.sample}")
    peer_seconds = {name: peer.seconds for name, peer in peers.items()}
    return [
        Timing(name, small[name].seconds, large[name].seconds, peer_seconds.get(name))
        for name in large
    ]


def check_coverage(leat: str, suites: list[Suite]) -> None:
    page = subprocess.check_output([leat, "help", "--markdown"], text=True)
    timed = {name for suite in suites for job in suite.jobs for name in job.builtins()}
    if missing := set(re.findall(r"^### (.+)", page, re.MULTILINE)) - timed - UNTIMED:
        sys.exit(f"no job times {', '.join(sorted(missing))}")


def main() -> None:
    leat, scale, *words = sys.argv[1:]
    leat = os.path.abspath(leat)
    names = set(words) - {"--all"}
    count = int(1_000_000 * float(scale))
    suites = read_suites()
    check_coverage(leat, suites)
    timings = []
    for suite in suites:
        jobs = [job for job in suite.jobs if not names or names & {suite.name, *job.builtins()}]
        if jobs:
            timings += time_suite(suite, jobs, leat, count)
    if not words:
        slowest = sorted(timings, key=Timing.lead)[:WORST_SHOWN]
        steepest = max(timings, key=Timing.growth)
        timings = slowest + [steepest] * (steepest not in slowest)
    for timing in timings:
        print(f"Library, {count:,} elements: {timing.row()}")


if __name__ == "__main__":
    main()
