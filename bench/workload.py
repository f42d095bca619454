"""Workloads as their files describe them, and the commands that run each side of one."""

import hashlib
import os
import shutil
import subprocess
import sys
import tomllib
from dataclasses import dataclass
from pathlib import Path
from typing import Any

BENCH = Path(__file__).resolve().parent

# The words before a program's file. Each program gets one argument: its input's path or its count.
TOOLS = {
    "leat": ["leat"],
    "bash": ["bash"],
    "dash": ["dash"],
    "duckdb": ["duckdb", "-init", "/dev/null", "-noheader", "-list", "-separator", " ", "-f"],
    "jaq": ["jaq", "-c", "-r", "-n", "-f"],
    "jq": ["jq", "-c", "-r", "-n", "-f"],
    "lua": ["lua5.4"],
    "luajit": ["luajit"],
    "mawk": ["mawk", "-f"],
    "python": ["python3.14"],
}
# These run the source that was written for another tool, too.
DIALECTS = {"jq": ["jaq"], "lua": ["luajit"], "dash": ["bash"]}


@dataclass
class Side:
    name: str
    tool: str
    source: str
    options: list[str]


@dataclass
class Workload:
    name: str
    title: str
    input: str | None
    count: int
    is_ordered: bool
    sides: list[Side]  # leat is first.


def read_sides(path: Path, name: str, entry: str | dict[str, Any]) -> list[Side]:
    if isinstance(entry, str):
        return [Side(tool, tool, entry, []) for tool in [name, *DIALECTS.get(name, [])]]
    source = (path.parent / entry["file"]).read_text() if "file" in entry else entry["source"]
    return [Side(name, entry.get("tool", "leat"), source, entry.get("options", []))]


def read_workload(path: Path, scale: float) -> Workload:
    table = tomllib.loads(path.read_text())
    entries = {"leat": table.get("leat", {"file": f"{path.stem}.leat"})} | table.get("peers", {})
    return Workload(
        name=path.stem,
        title=table["title"],
        input=table.get("input"),
        count=table.get("fixed-count") or max(1, round(table.get("count", 0) * scale)),
        is_ordered=table.get("ordered", True),
        sides=[side for name, entry in entries.items() for side in read_sides(path, name, entry)],
    )


def make_input(name: str, count: int, cache: Path) -> Path:
    """Runs inputs/STEM.py for `STEM.FORMAT`, unless the cache holds what it would write."""
    stem, _, form = name.partition(".")
    generator = BENCH / "inputs" / f"{stem}.py"
    version = hashlib.sha256(generator.read_bytes()).hexdigest()[:8]
    path = cache / f"{stem}-{count}-{version}.{form}"
    if not path.exists():
        unfinished = path.with_suffix(".partial")
        with unfinished.open("wb") as file:
            subprocess.run([sys.executable, generator, form, str(count)], stdout=file, check=True)
        unfinished.rename(path)
    return path


def find_program(name: str) -> str:
    if path := shutil.which(name):
        return path
    raise SystemExit(f"{name} is not installed; `make bench` installs the peers")


def make_command(side: Side, argument: str, scratch: Path) -> list[str]:
    program = scratch / f"{side.name.replace(os.sep, '-')}.{side.tool}"
    if side.tool == "duckdb":
        program.write_text(side.source.replace("$INPUT", argument))
        tail = []
    else:
        program.write_text(side.source)
        tail = [argument]
    if side.tool == "c":
        binary = program.with_suffix("")
        subprocess.run(["cc", "-O2", "-static", "-o", binary, program], check=True)
        return [str(binary), *tail]
    name, *words = TOOLS[side.tool]
    script = [str(program)] if side.source else []
    return [find_program(name), *side.options, *words, *script, *tail]
