"""Results as text for a terminal, and as Markdown."""

import os
import re
import subprocess
from pathlib import Path

from measure import Measurement
from workload import TOOLS, find_program

VERSION_FLAGS = {"lua": ["-v"], "luajit": ["-v"], "mawk": ["-W", "version"]}


def duration(seconds: float) -> str:
    return f"{seconds:.2f} s" if seconds >= 0.9995 else f"{seconds * 1000:.3g} ms"


def megabytes(size: int) -> str:
    return f"{size / 1e6:.0f} MB"


def as_text(results: list[Measurement]) -> str:
    leat = results[0]
    return "\n".join(
        f"  {one.name:<16}{duration(one.seconds):>10}{megabytes(one.peak_bytes):>9}"
        + ("" if one is leat else f"{one.seconds / leat.seconds:>8.2f}x leat's time")
        for one in sorted(results, key=lambda one: one.seconds)
    )


def as_table(rows: dict[str, list[Measurement]]) -> str:
    lines = [
        "| Workload | leat | Memory | Fastest peer | Its memory | Speed-up | Other peers |",
        "|---|--:|--:|---|--:|--:|---|",
    ]
    for title, (leat, *peers) in rows.items():
        cells = [title.replace("|", "\\|"), duration(leat.seconds), megabytes(leat.peak_bytes)]
        if peers:
            peers.sort(key=lambda peer: peer.seconds)
            timed = [f"{peer.name} {duration(peer.seconds)}" for peer in peers]
            ratio = f"{peers[0].seconds / leat.seconds:.2f}x"
            cells += [timed[0], megabytes(peers[0].peak_bytes), ratio, ", ".join(timed[1:])]
        else:
            cells += [""] * 4
        lines.append(f"| {' | '.join(cells)} |")
    return "\n".join(lines)


def version_of(tool: str) -> str:
    command = [find_program(TOOLS[tool][0]), *VERSION_FLAGS.get(tool, ["--version"])]
    said = subprocess.run(command, capture_output=True, text=True, check=False).stdout
    number = re.search(r"\d+(\.\d+)+", said)
    return f"{tool} {number[0]}" if number else tool


def describe_setting(tools: set[str]) -> str:
    model = re.search(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    processor = model[1] if model else os.uname().machine
    versions = ", ".join(version_of(tool) for tool in TOOLS if tool in tools)
    return f"{processor}, {os.cpu_count()} cores. {versions}."
