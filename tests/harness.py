"""Runs cases against a leat binary, each in a folder and a session of its own."""

import argparse
import contextlib
import ctypes
import difflib
import os
import re
import signal
import subprocess
import tempfile
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

from casefile import Case

REPOSITORY = Path(__file__).resolve().parent.parent
TIME_LIMIT_SECONDS = float(os.environ.get("LEAT_TEST_TIME_LIMIT", "30"))
SANITIZER_REPORT = re.compile(r"(Address|Leak|Thread|UndefinedBehavior)Sanitizer")


@dataclass
class Outcome:
    stdout: str
    stderr: str
    status: int | None  # None if the time limit ended it.


@dataclass
class Skipped:
    need: str


def parse_options(description: str, selects: str, can_refresh: bool = False) -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        description=description, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("leat", type=Path, help="the binary to test")
    parser.add_argument("paths", type=Path, nargs="*", help="what to run (default: all)")
    parser.add_argument("-k", default="", metavar="TEXT", help=f"only if the {selects} holds this")
    parser.add_argument("-j", type=int, default=2 * (os.cpu_count() or 1), help="cases at a time")
    if can_refresh:
        parser.add_argument("--refresh", action="store_true", help="record what failing cases do")
    options = parser.parse_intermixed_args()
    for path in [options.leat, *options.paths]:
        if not path.exists():
            parser.error(f"{path} does not exist")
    return options


def has_landlock(version: int = 1) -> bool:
    create_ruleset, ask_version = 444, 1
    return ctypes.CDLL(None).syscall(create_ruleset, None, 0, ask_version) >= version


def make_environment(leat: Path, scratch: Path) -> dict[str, str]:
    """An environment with leat on PATH, an empty home, and nothing of the user's settings."""
    for name in ("bin", "home", "tmp"):
        (scratch / name).mkdir()
    (scratch / "bin/leat").symlink_to(leat)
    inherited = {
        name: value
        for name, value in os.environ.items()
        if not name.startswith(("XDG_", "GIT_", "MAKE", "MFLAGS", "TMUX"))
    }
    return inherited | {
        "PATH": f"{scratch}/bin:{os.environ['PATH']}",
        "HOME": f"{scratch}/home",
        "TMPDIR": f"{scratch}/tmp",
        "REPOSITORY": str(REPOSITORY),
        "LC_ALL": "C.UTF-8",
        "TZ": "UTC",
        "NO_COLOR": "1",
    }


def kill_session(leader: int) -> None:
    """Kills the leader's process group, and the groups that it made in its session."""
    for entry in os.listdir("/proc"):
        with contextlib.suppress(ProcessLookupError, PermissionError):
            if entry.isdigit() and os.getsid(int(entry)) == leader:
                os.killpg(os.getpgid(int(entry)), signal.SIGKILL)


def run_bash(lines: str, folder: Path, environment: dict[str, str]) -> Outcome:
    with subprocess.Popen(
        ["bash", "-c", lines],
        cwd=folder,
        env=environment,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        start_new_session=True,
    ) as child:
        status = None
        try:
            streams = child.communicate(timeout=TIME_LIMIT_SECONDS)
            status = child.returncode if child.returncode >= 0 else 128 - child.returncode
        except subprocess.TimeoutExpired as late:
            streams = (late.stdout or b"", late.stderr or b"")
        finally:
            kill_session(child.pid)
    stdout, stderr = (stream.decode(errors="backslashreplace") for stream in streams)
    return Outcome(stdout, stderr, status)


def is_met(need: str, probe: str, folder: Path, environment: dict[str, str]) -> bool:
    if need == "Landlock":
        return has_landlock()
    return run_bash(probe or f"command -v {need}", folder, environment).status == 0


def run_case(case: Case, leat: Path) -> Outcome | Skipped:
    with tempfile.TemporaryDirectory(prefix="leat-") as name:
        scratch = Path(name).resolve()
        environment = make_environment(leat, scratch)
        folder = scratch / "work"
        for path, text in ({"t.leat": case.script} | case.titled("file")).items():
            (folder / path).parent.mkdir(parents=True, exist_ok=True)
            (folder / path).write_bytes(text.encode())
        for need, probe in case.titled("needs").items():
            if not is_met(need, probe, folder, environment):
                return Skipped(need)
        return run_bash(case.sections.get("shell", "leat t.leat"), folder, environment)


def run_cases(cases: list[Case], leat: Path, jobs: int) -> Iterator[tuple[Case, Outcome | Skipped]]:
    pool = ThreadPoolExecutor(jobs)
    try:
        yield from zip(cases, pool.map(lambda case: run_case(case, leat), cases), strict=True)
    finally:
        pool.shutdown(cancel_futures=True)


def difference(stream: str, wanted: str, found: str) -> list[str]:
    if wanted == found:
        return []
    lines = difflib.unified_diff(wanted.split("\n"), found.split("\n"), lineterm="")
    return [f"{stream} differs (- wanted, + found):", *(line[:200] for line in list(lines)[2:60])]


def faults(case: Case, outcome: Outcome) -> list[str]:
    shown_stderr = ["stderr was:", *outcome.stderr.splitlines()[:60]]
    if outcome.status is None:
        return [f"no end in {TIME_LIMIT_SECONDS:g} s", *shown_stderr]
    if SANITIZER_REPORT.search(outcome.stderr):
        return ["a sanitizer reported a fault", *shown_stderr]
    found = difference("stdout", case.sections.get("stdout", ""), outcome.stdout)
    if outcome.status != case.status:
        found.append(f"status {outcome.status}, wanted {case.status}")
    if "stderr has" not in case.sections:
        return found + difference("stderr", case.sections.get("stderr", ""), outcome.stderr)
    fragments = case.sections["stderr has"].splitlines()
    found += [f"stderr lacks {part!r}" for part in fragments if part not in outcome.stderr]
    return found + shown_stderr if found else []


@dataclass
class Tally:
    passed: int = 0
    failed: int = 0
    skipped: int = 0

    def judge(self, case: Case, outcome: Outcome | Skipped) -> None:
        if isinstance(outcome, Skipped):
            self.skipped += 1
            print(f"SKIP {case.place}: {case.name}: needs {outcome.need}", flush=True)
        elif found := faults(case, outcome):
            self.failed += 1
            print(f"FAIL {case.place}: {case.name}", *found, sep="\n    ", flush=True)
        else:
            self.passed += 1

    def close(self) -> int:
        """Prints the closing line, and gives the exit status."""
        skipped = f", {self.skipped} skipped" if self.skipped else ""
        print(f"{self.passed} passed, {self.failed} failed{skipped}")
        return 1 if self.failed or not (self.passed or self.skipped) else 0
