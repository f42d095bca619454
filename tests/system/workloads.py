"""Scripts of every kind, and what must hold after one has met a fault."""

import contextlib
import os
from pathlib import Path

import harness
from support import LeatTest, is_running

OLD = "old\n"
WHOLE = "".join(f"{number}\n" for number in range(1, 101))

# Each is a command that writes WHOLE.
WORKLOADS = {
    "a program": "seq 100",
    "programs": "seq 100 | cat | cat",
    "stages in leat": "{ seq 100 } | map-lines { |line| $line } | cat | filter-lines { |_| true }",
    "a reader that stops": "seq 1000000000 | head -100",
    "a capture": "let text = seq 100 | cat; echo $text",
    "fed text": "cat << !{seq 100}; echo",
    "a temporary folder": "with-temp-dir { |d| mkdir -p $d/a/b; seq 100 > $d/a/b/n; cat $d/a/b/n }",
    "as-file": "cat !{as-file { seq 100 }}",
    "a lock": "with-lock . { seq 100 }",
    "a module": "let numbers = use 'numbers.leat'; numbers.write 100",
    "a glob": "for !{glob '**/*.leat'} { |_| seq 100 }",
    "complete": """
        let run = complete { seq 100 }
        if $[$run[status] == 0] { to-string $run[stdout] } else { die $run[stderr] }
    """,
    "retry": "retry 1 { seq 100 }",
    "a handler": "within [handlers: [list: { |words| seq ...$words }]] { list 100 | cat }",
    "workers": "for [!{spawn { seq 50 }}, !{spawn { seq 51 100 }}] { |job| await $job }",
    "a race": "race [!{spawn { sh -c 'sleep 60; :' }}, !{spawn { seq 100 }}]",
    "par": "range 0 4 | par 4 { |n| seq $[n * 25 + 1] $[n * 25 + 25] } | to-lines",
    "a deadline": "deadline 60 { seq 100 | cat }",
    "a helper": "seq 100 | via [] { cat }",
    "a transport": "seq 100 | via [env] { cat }",
    "an audit": "case !{audit { seq 100; 0 }}[outcome] [`ok: { |_| () }, `err: { |e| fail $e }]",
}
if harness.has_landlock():
    WORKLOADS["a grant"] = "grant [read: [.], write: [.], net: false] { seq 100 | cat }"


def processes_in(folder):
    """The command lines of the live processes that work in the folder."""
    found = []
    for entry in Path("/proc").glob("[0-9]*"):
        with contextlib.suppress(OSError):
            if (entry / "cwd").readlink() == folder and is_running(entry.name):
                found.append((entry / "cmdline").read_text())
    return found


class WorkloadTest(LeatTest):
    def setUp(self):
        super().setUp()
        self.write("numbers.leat", "let write = { |count| seq $count }")

    def script_for(self, name):
        """The workload, set to replace the file `result`."""
        self.write("result", OLD)
        return f"let work = {{ {WORKLOADS[name]} }}; work > result"

    def assert_works_or_says(self, result, cause):
        """The run succeeded, or else it failed with an error that names the cause."""
        if result.returncode != 0:
            self.assertIn(result.returncode, (1, 2, 126), result.stderr)
            self.assertRegex(result.stderr, r"(?m)^error\[[RT]\d+\]: ")
            self.assertRegex(result.stderr, cause)
        self.assert_nothing_is_lost_or_left([WHOLE if result.returncode == 0 else OLD])

    def assert_nothing_is_lost_or_left(self, results=(OLD, WHOLE)):
        self.assertIn((self.folder / "result").read_text(), results)
        (self.folder / "result.partial").unlink(missing_ok=True)
        self.assertCountEqual(os.listdir(self.folder), ["numbers.leat", "result"])
        self.assertEqual(os.listdir(self.environment["TMPDIR"]), [])
        self.assertEqual(processes_in(self.folder), [])
