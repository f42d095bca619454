#!/usr/bin/env python3
"""Times leat beside its peers. bench/README.md describes the method and how to add a workload."""

import argparse
import os
import subprocess
import sys
import tempfile
from pathlib import Path

import report
from measure import BenchError, Measurement, measure
from workload import BENCH, Workload, make_command, make_input, read_workload

BUILD = BENCH.parent / "build"


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", help="workloads, probes or folders (default: all)")
    parser.add_argument("--leat", type=Path, default=BUILD / "release/leat")
    parser.add_argument("--scale", type=float, default=1.0, help="multiplies each count")
    parser.add_argument("--only", action="append", metavar="PEER", help="no peer but these")
    parser.add_argument("--list", action="store_true", help="name what can be run")
    parser.add_argument(
        "--peers",
        type=Path,
        default=os.environ.get("PEERS", BUILD / "peers/bin"),
        help="the folder that holds duckdb, jq, jaq and python3.14",
    )
    return parser.parse_args()


def select(names: list[str]) -> list[Path]:
    paths = [*sorted(BENCH.glob("workloads/*/*.toml")), *sorted(BENCH.glob("probes/*.py"))]
    labels = {path: {path.stem, path.parent.name.lstrip("0123456789-")} for path in paths}
    if unknown := set(names).difference(*labels.values()):
        raise SystemExit(f"nothing is called {', '.join(unknown)}; --list shows the names")
    return [path for path in paths if not names or labels[path].intersection(names)]


def run_workload(workload: Workload, cache: Path) -> tuple[str, list[Measurement]]:
    argument, size = str(workload.count), 0
    if workload.input:
        path = make_input(workload.input, workload.count, cache)
        argument, size = str(path), path.stat().st_size
    title = workload.title.replace("{count}", f"{workload.count:,}")
    title = title.replace("{size}", report.megabytes(size))
    print(f"{workload.name}: {title}", flush=True)
    with tempfile.TemporaryDirectory(dir=cache) as name:
        commands = {side.name: make_command(side, argument, Path(name)) for side in workload.sides}
        results = measure(commands, workload.is_ordered, Path(name))
    print(report.as_text(results), flush=True)
    return title, results


def run_probe(path: Path, leat: Path, scale: float) -> list[str]:
    print(f"{path.stem}:", flush=True)
    command = [sys.executable, str(path), str(leat), str(scale)]
    probe = subprocess.run(command, stdout=subprocess.PIPE, text=True, check=False)
    rows = [line.split("\t") for line in probe.stdout.splitlines()]
    print(*(f"  {': '.join(row)}" for row in rows), sep="\n", flush=True)
    if probe.returncode != 0:
        raise BenchError(f"the probe ended with status {probe.returncode}")
    return [f"| {' | '.join(row)} |" for row in rows]


def main() -> int:
    options = parse_options()
    paths = select(options.names)
    if options.list:
        print(*(f"{path.parent.name:<12}{path.stem}" for path in paths), sep="\n")
        return 0
    leat = options.leat.resolve()
    if not leat.is_file():
        raise SystemExit(f"{leat} does not exist; `make` builds it")
    os.environ["PATH"] = f"{leat.parent}:{options.peers.resolve()}:{os.environ['PATH']}"
    os.environ["LC_ALL"] = "C"
    cache = BUILD / "bench"
    cache.mkdir(parents=True, exist_ok=True)

    rows: dict[str, list[Measurement]] = {}
    figures: list[str] = []
    tools = {"leat"}
    failures = []
    for path in paths:
        try:
            if path.suffix == ".py":
                figures += run_probe(path, leat, options.scale)
                continue
            workload = read_workload(path, options.scale)
            if options.only:
                workload.sides[1:] = [one for one in workload.sides[1:] if one.name in options.only]
            tools |= {side.tool for side in workload.sides}
            title, rows[title] = run_workload(workload, cache)
        except BenchError as error:
            print(f"  {error}", flush=True)
            failures.append(path.stem)

    parts = [report.describe_setting(tools)]
    parts += [report.as_table(rows)] if rows else []
    parts += ["\n".join(["| Measure | Figure |", "|---|---|", *figures])] if figures else []
    (cache / "results.md").write_text("\n\n".join(parts) + "\n")
    print("", *parts, f"The tables are also in {cache / 'results.md'}.", sep="\n\n")
    if failures:
        print(f"No result for: {', '.join(failures)}", file=sys.stderr)
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main())
