#!/usr/bin/env python3
"""Times each library function on 100 thousand and 1 million elements, beside Python 3.14.

Usage: library.py LEAT SCALE [--all] [NAME...]. It prints the worst few, or with --all every one.
The jobs are in library.toml. Both sides time themselves, and must agree on each job's result.
"""

import json
import shutil
import subprocess
import sys
import tempfile
import tomllib
from dataclasses import dataclass
from pathlib import Path

WORST_SHOWN = 3
# Below this, the clock's noise is larger than the figure.
LEAST_SECONDS = 1e-4

LEAT_JOB = """
!{{
  let start = now
  let result = {job}
  let seconds = $[!{{now}} - start]
  to-json [seconds: $seconds, sample: !{{{sample}}}]
}}
"""
PYTHON_JOB = """
start = time.perf_counter()
result = {job}
seconds = time.perf_counter() - start
print(json.dumps({{"seconds": seconds, "sample": {sample}}}))
del result
"""
# How to take a little of a result, in leat and in Python, by the result's shape.
SAMPLES = {
    "list": ("take 3 $result", "result[:3]"),
    "map": ("keys $result | take 3", "list(result)[:3]"),
    "text": ("slice 0 30 $result", "result[:30]"),
    "whole": ("$result", "result"),
}


@dataclass
class Timing:
    name: str
    small: float
    large: float
    python: float

    def growth(self) -> float:
        return self.large / max(self.small, LEAST_SECONDS)

    def lead(self) -> float:
        return max(self.python, LEAST_SECONDS) / max(self.large, LEAST_SECONDS)

    def row(self) -> str:
        return (
            f"`{self.name}`\t{self.large * 1000:.1f} ms, {self.lead():.1f}× Python's speed, "
            f"{self.growth():.0f}× its time on a tenth"
        )


def run(program: str, source: str, count: int) -> list[tuple[float, object]]:
    """Gives each job's least time over three runs, and its sample."""
    with tempfile.NamedTemporaryFile("w") as script:
        script.write(source)
        script.flush()
        runs = [
            subprocess.check_output([program, script.name, str(count)]).splitlines()
            for _ in range(3)
        ]
    results = [[json.loads(line) for line in lines] for lines in zip(*runs, strict=True)]
    return [(min(one["seconds"] for one in tries), tries[0]["sample"]) for tries in results]


def main() -> None:
    leat, scale, *words = sys.argv[1:]
    names = [word for word in words if word != "--all"]
    table = tomllib.loads(Path(__file__).with_suffix(".toml").read_text())
    jobs = [
        (name, sides, samples)
        for shape, samples in SAMPLES.items()
        for name, sides in table[shape].items()
        if not names or name in names
    ]
    ours = table["setup"]["leat"] + "".join(
        LEAT_JOB.format(job=sides[0], sample=samples[0]) for _, sides, samples in jobs
    )
    theirs = table["setup"]["python"] + "".join(
        PYTHON_JOB.format(job=sides[1], sample=samples[1]) for _, sides, samples in jobs
    )
    count = int(1_000_000 * float(scale))
    python = shutil.which("python3.14") or sys.exit("python3.14 is not on PATH")
    sides = run(leat, ours, count // 10), run(leat, ours, count), run(python, theirs, count)
    timings = []
    for (name, _, _), small, large, peer in zip(jobs, *sides, strict=True):
        if large[1] != peer[1]:
            sys.exit(f"{name}: leat gives {large[1]}, and Python {peer[1]}")
        timings.append(Timing(name, small[0], large[0], peer[0]))
    if not words:
        slowest = sorted(timings, key=Timing.lead)[:WORST_SHOWN]
        steepest = max(timings, key=Timing.growth)
        timings = slowest + [steepest] * (steepest not in slowest)
    for timing in timings:
        print(f"Library, {count:,} elements: {timing.row()}")


if __name__ == "__main__":
    main()
