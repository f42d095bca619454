"""The library's jobs as their files describe them, and the scripts that time them."""

import tomllib
from dataclasses import dataclass
from pathlib import Path

from prompt import write_history

RESULTS = "results.jsonl"

LEAT_JOB = """
!{{
  let start = now
  let result = !{{ {job} }}
  let seconds = $[!{{now}} - start]
  to-json [name: '{name}', seconds: $seconds, sample: !{{{sample}}}] >> {results}
}}
"""
PYTHON_OPENING = """
import collections, json, time
results = open("{results}", "w", buffering=1)

def run_all(steps):
    collections.deque(steps, 0)
"""
PYTHON_JOB = """
start = time.perf_counter()
result = {job}
seconds = time.perf_counter() - start
print(json.dumps({{"name": "{name}", "seconds": seconds, "sample": {sample}}}), file=results)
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
class Job:
    name: str
    shape: str
    leat: str
    python: str | None = None

    def builtins(self) -> list[str]:
        return self.name.partition(":")[0].split(" + ")


@dataclass
class Suite:
    name: str
    host: str
    files: str | None
    setup: dict[str, str]
    jobs: list[Job]

    def prepare(self, folder: Path, count: int) -> None:
        if self.host == "prompt":
            write_history(folder, count)
        if self.files:
            (folder / self.files).mkdir(exist_ok=True)
            for number in range(count):
                (folder / self.files / f"{number}.txt").touch()

    def leat_source(self, jobs: list[Job], count: int) -> str:
        timed = [
            LEAT_JOB.format(
                name=job.name, job=job.leat, sample=SAMPLES[job.shape][0], results=RESULTS
            )
            for job in jobs
        ]
        return "".join([f"let count = {count}\n", self.setup["leat"], *timed])

    def python_source(self, jobs: list[Job], count: int) -> str:
        timed = [
            PYTHON_JOB.format(name=job.name, job=job.python, sample=SAMPLES[job.shape][1])
            for job in jobs
            if job.python
        ]
        setup = [f"count = {count}\n", self.setup["python"]] if timed else []
        return "".join([PYTHON_OPENING.format(results=RESULTS), *setup, *timed])


def read_suite(path: Path) -> Suite:
    table = tomllib.loads(path.read_text())
    jobs = [
        Job(name, shape, *sides)
        for shape in SAMPLES
        for name, sides in table.get(shape, {}).items()
    ]
    return Suite(path.stem, table.get("host", "script"), table.get("files"), table["setup"], jobs)


def read_suites() -> list[Suite]:
    return [read_suite(path) for path in sorted(Path(__file__).parent.glob("*.toml"))]
