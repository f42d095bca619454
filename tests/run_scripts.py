#!/usr/bin/env python3
"""Runs the script tests. tests/casefile.py describes their format."""

import os
import sys
from pathlib import Path

import casefile
import harness
from casefile import Case
from harness import Outcome


def refresh(case: Case, outcome: Outcome) -> bool:
    """Records the outcome as the expected one, as far as sections can hold it."""
    if outcome.status is None or not harness.faults(case, outcome):
        return False
    recorded = {"stdout": outcome.stdout}
    if "stderr has" not in case.sections:
        recorded["stderr"] = outcome.stderr
    for title, text in recorded.items():
        if not text:
            case.sections.pop(title, None)
        elif casefile.fits_a_section(text):
            case.sections[title] = text
    if outcome.status != case.status:
        case.sections.pop(f"status {case.status}", None)
        if outcome.status != 0:
            case.sections[f"status {outcome.status}"] = ""
    return True


def main() -> int:
    options = harness.parse_options(casefile.__doc__, selects="name", can_refresh=True)
    paths = options.paths or [Path(os.path.relpath(harness.REPOSITORY / "tests/scripts"))]
    files = [
        casefile.load(file)
        for path in paths
        for file in (sorted(path.rglob("*.cases")) if path.is_dir() else [path])
    ]
    cases = [case for file in files for case in file.cases if options.k in case.name]
    tally = harness.Tally()
    refreshed = set()
    for case, outcome in harness.run_cases(cases, options.leat.resolve(), options.j):
        if options.refresh and isinstance(outcome, Outcome) and refresh(case, outcome):
            refreshed.add(case.place)
            print(f"REFRESHED {case.place}: {case.name}")
        tally.judge(case, outcome)
    for file in files:
        if any(case.place in refreshed for case in file.cases):
            file.save()
    return tally.close()


if __name__ == "__main__":
    sys.exit(main())
