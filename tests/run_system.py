#!/usr/bin/env python3
"""Runs the system tests, tests/system/test_*.py, with each test class in a process of its own."""

import importlib
import multiprocessing
import os
import sys
import unittest
from concurrent.futures import ProcessPoolExecutor

import harness

FOLDER = harness.REPOSITORY / "tests/system"


def run_class(module: str, position: int, pattern: str) -> harness.Tally:
    result = unittest.TestResult()
    load_classes(module, pattern)[position].run(result)
    for test, reason in result.skipped:
        print(f"SKIP {test}: {reason}", flush=True)
    faults = result.failures + result.errors
    for test, trace in faults:
        print(f"FAIL {test}\n{trace}", flush=True)
    passed = max(0, result.testsRun - len(faults) - len(result.skipped))
    return harness.Tally(passed, len(faults), len(result.skipped))


def load_classes(module: str, pattern: str) -> list[unittest.TestSuite]:
    """A module that cannot be imported raises, rather than passing for want of tests."""
    loader = unittest.TestLoader()
    loader.testNamePatterns = [f"*{pattern}*"]
    suites = loader.loadTestsFromModule(importlib.import_module(module))
    return [suite for suite in suites if suite.countTestCases()]


def main() -> int:
    options = harness.parse_options(__doc__, selects="test's name")
    os.environ["LEAT"] = str(options.leat.resolve())
    sys.path.insert(0, str(FOLDER))
    tally = harness.Tally()
    with ProcessPoolExecutor(options.j, multiprocessing.get_context("fork")) as pool:
        runs = [
            pool.submit(run_class, path.stem, position, options.k)
            for path in options.paths or sorted(FOLDER.glob("test_*.py"))
            for position in range(len(load_classes(path.stem, options.k)))
        ]
        for run in runs:
            tally.passed += run.result().passed
            tally.failed += run.result().failed
            tally.skipped += run.result().skipped
    return tally.close()


if __name__ == "__main__":
    sys.exit(main())
