"""A system that runs out of something: each fault is named, and nothing is lost or left behind."""

import itertools
import json
import os
import shutil
import subprocess
import unittest

from support import LEAT, LeatTest, needs
from terminal import PromptTest
from workloads import OLD, WHOLE, WORKLOADS, WorkloadTest, processes_in

NOBODY = 65534
MEMORY_LIMITS = range(48, int(os.environ.get("LEAT_MOST_MEBIBYTES", "48")) + 1, 3)
NO_SPACE = "[Nn]o space left on device"


def needs_to_run(*command):
    """Skips a class aloud where the system refuses this command."""
    works = shutil.which(command[0]) and not subprocess.run(command, capture_output=True).returncode
    return unittest.skipUnless(works, f"needs `{' '.join(command)}` to work")


class SweepTest(WorkloadTest):
    def sweep(self, command_under, limits, cause):
        """Runs every workload under each limit, until one is enough."""
        for name in WORKLOADS:
            with self.subTest(name):
                statuses = []
                for limit in limits:
                    result = self.run_program(*command_under(limit), "-c", self.script_for(name))
                    self.assert_works_or_says(result, cause)
                    statuses.append(result.returncode)
                    if result.returncode == 0:
                        break
                self.assertNotEqual(statuses[0], 0, "the lowest limit was no obstacle")
                self.assertEqual(statuses[-1], 0, result.stderr)


@needs("prlimit")
class NoDescriptors(SweepTest):
    def run_under(self, limit, script):
        return self.run_program("prlimit", f"--nofile={limit}", LEAT, "-c", script)

    def test_every_limit(self):
        self.sweep(
            lambda limit: ["prlimit", f"--nofile={limit}", LEAT],
            range(4, 64),
            "[Tt]oo many open files",
        )

    def test_a_whole_tree_of_processes_is_still_found(self):
        self.write("tree", """
            sh -c 'setsid sleep 600 & touch started; wait' &
            until [ -e started ]; do sleep 0.01; done
            prlimit --pid $PPID --nofile=3
            kill -TERM $PPID
            wait
        """)
        result = self.leat("-c", "sh tree", stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
        self.assertLess(result.returncode, 0)
        self.assertEqual(processes_in(self.folder), [])

    def test_a_folder_deeper_than_the_limit_is_removed(self):
        script = f"with-temp-dir {{ |dir| mkdir -p $dir/{'a/' * 100}; chmod 0 $dir/a/a $dir/a }}"
        result = self.run_under(8, script)
        self.assertEqual((result.returncode, result.stderr), (0, ""))
        self.assertEqual(os.listdir(self.environment["TMPDIR"]), [])


# Root is exempt from the limit. In a user namespace, only the processes inside it count.
UNPRIVILEGED = [
    *(["setpriv", f"--reuid={NOBODY}", f"--regid={NOBODY}", "--clear-groups"] * (os.getuid() == 0)),
    *["unshare", "--map-current-user"],
]


@needs_to_run(*UNPRIVILEGED, "prlimit", "--nproc=2", "sh", "-c", "/bin/true; :")
class NoProcesses(SweepTest):
    def setUp(self):
        super().setUp()
        scratch = self.folder.parent
        self.leat_copy = scratch / "bin/leat"
        self.leat_copy.unlink()
        shutil.copy(LEAT, self.leat_copy)
        self.write("result", OLD)
        if os.getuid() == 0:
            for path in [scratch, *scratch.rglob("*")]:
                os.chown(path, NOBODY, NOBODY)

    def command_under(self, limit):
        return [*UNPRIVILEGED, "prlimit", f"--nproc={limit}", self.leat_copy]

    def test_every_limit(self):
        self.sweep(self.command_under, range(1, 32), "temporarily unavailable|Cannot fork")

    def test_a_large_input_is_decoded_without_threads(self):
        self.write("data", '{"n": 1}\n' * 1_000_000)
        script = "fold-jsonl { |total row| $[total + $row[n] + 0] } 0 < data"
        result = self.run_program(*self.command_under(1), "-c", script)
        self.assertEqual((result.stdout, result.stderr), ("1000000\n", ""))


@needs("prlimit")
class NoMemory(LeatTest):
    GROW = "loop {{ |held| `next {} }} {}"
    HOGS = {
        "one text": GROW.format('"$held$held"', "x"),
        "one list": GROW.format("[...$held, 1]", "[0]"),
        "small records": GROW.format("[...$held, [a: !{length $held}, b: [1]]]", "[]"),
        "a chain": GROW.format("!{`link [$held]}", "`end"),
        "a map": GROW.format('[...$held, "key number !{length $held}": 1]', "[:]"),
        "closures": GROW.format("{ !$held; !$held }", "{ () }"),
        "calls": "!{let down = { |n| $[1 + length([n, n, n, n, n, n, down(n)])] }; down 0}",
        "a capture": "cat /dev/zero",
        "lines": "yes | from-lines",
        "JSON Lines": "yes '{\"a\": [1]}' | from-jsonl | to-json",
        "YAML": "yes -- '- [a, b]' | from-yaml | to-json",
        "CSV": "{ echo a,b; yes 1,2 } | from-csv | to-json",
        "a worker": "await !{spawn { yes | from-lines }}",
        "par": "[1, 2] | par 2 { |_| yes | from-lines }",
        "a stage": "{ yes | from-lines | to-lines } | from-lines",
        "a helper": "via [] { yes | from-lines }",
    }

    def run_under(self, mebibytes, script):
        return self.run_program("prlimit", f"--data={mebibytes << 20}", LEAT, "-c", script)

    def test_it_is_a_failure_after_which_the_script_goes_on(self):
        for (name, hog), mebibytes in itertools.product(self.HOGS.items(), MEMORY_LIMITS):
            with self.subTest(name, mebibytes=mebibytes):
                body = f"with-temp-dir {{ |_| let _ = {hog}; () }}"
                guarded = f"guard {{ {body} }} {{ echo cleaned }}"
                script = f"try {{ {guarded} }} {{ |e| echo $e[message] }}; seq 2 | from-lines"
                result = self.run_under(mebibytes, script)
                self.assertEqual((result.returncode, result.stderr), (0, ""))
                self.assertRegex(result.stdout, r'^cleaned\n.* memory.*\n\["1","2"\]\n$')
                self.assertEqual(os.listdir(self.environment["TMPDIR"]), [])

    def test_a_map_that_outgrew_memory_is_given_back(self):
        script = """
            for [1, 2, 3] { |_| echo !{range 0 1000000 | count-by { |n| $n } | length ? -1} }
            range 0 2000000 | length
        """
        self.assertEqual(self.run_under(48, script).stdout.split(), ["-1"] * 3 + ["2000000"])

    def test_a_parameter_that_was_being_rebuilt_is_not_read(self):
        script = """
            effect Log { add : Int -> Unit, size : Unit -> Int }
            handle {
              attempt { loop { |n| log.add $n; `next $n } 0 }
              log.size()
            } with (Log init [0]) as log {
              add(n) => resume () with [...$param, $n]
              size(_) => length(param)
            }
        """
        self.assertIn("lost its parameter when memory ran out", self.run_under(50, script).stderr)


IN_OWN_MOUNTS = ["unshare", "--map-root-user", "--mount"]
needs_tiny_disk = needs_to_run(*IN_OWN_MOUNTS, "mount", "-t", "tmpfs", "tiny", "/tmp")


@needs_tiny_disk
class FullDisk(LeatTest):
    """`disk` holds 64 KiB. It is mounted for one command, and copied to `left` afterwards."""

    def run_on_disk(self, script, *flags, before=":", options="size=64k"):
        (self.folder / "disk").mkdir(exist_ok=True)
        shutil.rmtree(self.folder / "left", ignore_errors=True)
        lines = f"""
            mount -t tmpfs -o {options} tiny disk && cd disk && echo old > result && {before}
            TMPDIR=$PWD "$@"; status=$?
            cp -a . ../left; exit $status
        """
        command = [*IN_OWN_MOUNTS, "sh", "-c", lines, "sh", LEAT, *flags, "-c", script]
        return self.run_program(*command)

    def left(self):
        return {path.name: path.read_text() for path in (self.folder / "left").iterdir()}

    def assert_says(self, result, message):
        self.assertEqual(result.returncode, 1)
        self.assertRegex(result.stderr, message)
        self.assertRegex(result.stderr, NO_SPACE)

    def test_a_replaced_file_stays_and_the_output_so_far_is_kept(self):
        writers = ["seq 100000", "range 1 100001 | to-lines", "via [] { seq 100000 }"]
        for writer in writers + ["via [env] { seq 100000 }", "await !{spawn { seq 100000 }}"]:
            with self.subTest(writer):
                result = self.run_on_disk(f"!{{ {writer} }} > result")
                self.assert_says(result, "`result` is unchanged, .* is in `result.partial`")
                left = self.left()
                self.assertTrue(left.pop("result.partial").startswith(WHOLE))
                self.assertEqual(left, {"result": OLD})

    def test_a_file_with_two_names_is_not_half_overwritten(self):
        result = self.run_on_disk("seq 9000 > result", before="ln result link")
        self.assert_says(result, "cannot write `result`.*is unchanged")
        left = self.left()
        self.assertTrue(left.pop("result.partial").endswith("\n9000\n"))
        self.assertEqual(left, {"result": OLD, "link": OLD})

    def test_no_room_for_another_name(self):
        for inodes in (2, 3):
            with self.subTest(inodes=inodes):
                result = self.run_on_disk("seq 100 > result", options=f"nr_inodes={inodes}")
                if result.returncode != 0:
                    self.assert_says(result, "cannot write `result`")
                self.assertEqual(self.left()["result"], OLD if result.returncode else WHOLE)
                self.assertLessEqual(set(self.left()), {"result", "result.partial"})

    def test_a_log_keeps_what_it_had(self):
        result = self.run_on_disk("range 1 100001 | to-lines >> result")
        self.assert_says(result, "cannot write to `result`")
        self.assertTrue(self.left()["result"].startswith(OLD + WHOLE))

    def test_temporary_files_are_removed(self):
        many = "range 0 1000000 | to-lines"
        scripts = {
            f"cat !{{as-file {{ {many} }}}}": "cannot write to `.*/output`",
            f"with-temp-dir {{ |dir| {many} > $dir/numbers }}": "cannot write to `.*/numbers`",
            f"await !{{spawn {{ {many} }}}}": "cannot hold output in the temporary folder",
            "await !{spawn { seq 1000000 }}": "cannot hold output in the temporary folder",
            "let _ = [1, 2] | par 2 { |_| seq 1000000; 0 }": "cannot hold output in the temporary",
        }
        for script, message in scripts.items():
            with self.subTest(script):
                self.assert_says(self.run_on_disk(script), message)
                self.assertEqual(self.left(), {"result": OLD})

    def test_an_audit_stops_the_script_and_keeps_its_whole_lines(self):
        script = "for !{range 0 2000} { |n| ^true $n }; echo finished"
        result = self.run_on_disk(script, "--audit", "trail", options="size=8k")
        self.assert_says(result, "cannot write the audit file trail")
        self.assertEqual(result.stdout, "")
        events = [json.loads(line) for line in self.left()["trail"].splitlines()]
        words = [event["what"]["command"]["argv"][1] for event in events]
        self.assertGreater(len(words), 10)
        self.assertEqual(words, [str(number) for number in range(len(words))])


class AtThePrompt(PromptTest):
    @needs("prlimit")
    def test_one_that_cannot_start_says_why(self):
        lines = 'prlimit --nofile=3 "$0"; echo status $?; exec cat'
        pane = self.open("sh", "-c", lines, LEAT, ready=False)
        pane.expect(r"cannot open the terminal: too many open files\n(.*\n)*status 1")

    @needs_tiny_disk
    def test_the_history_says_so_and_goes_on_once_there_is_room(self):
        lines = 'mkdir state; mount -t tmpfs -o size=8k tiny state; exec "$0"'
        command = [*IN_OWN_MOUNTS, "sh", "-c", lines, LEAT]
        pane = self.open(*command, XDG_STATE_HOME=f"{self.home}/state")
        pane.run("echo early")
        pane.run("attempt { cat /dev/zero >> state/filler }")
        pane.clear()
        pane.paste(f"echo late # {'x' * 5000}")
        pane.press("Enter")
        pane.expect(r"cannot save the history(.|\n)*late\n")
        pane.run("rm state/filler")
        pane.run("echo again")
        kept = pane.run("history | map { |entry| slice 0 10 $entry } | to-lines")
        self.assertEqual((kept[1], kept[-1]), ("echo again", "echo early"))
        self.assertNotIn("echo late", "".join(kept))


class ClosedStreams(WorkloadTest):
    def test_work_that_needs_none_is_done(self):
        for name in WORKLOADS:
            with self.subTest(name):
                lines = 'exec "$0" -c "$1" <&- >&- 2>&-'
                result = self.run_program("sh", "-c", lines, LEAT, self.script_for(name))
                self.assertEqual(result.returncode, 0)
                self.assert_nothing_is_lost_or_left([WHOLE])

    def test_output_that_goes_nowhere_is_a_failure(self):
        for name, workload in WORKLOADS.items():
            with self.subTest(name):
                self.write("result", OLD)
                result = self.run_program("sh", "-c", 'exec "$0" -c "$1" >&-', LEAT, workload)
                self.assertEqual(result.returncode, 1)
                self.assertRegex(result.stderr, "[Bb]ad file descriptor")
                self.assert_nothing_is_lost_or_left()

    def test_the_servers_end(self):
        for word in ("mcp", "lsp", "--engine", "-i"):
            for closed in ("<&-", ">&-", "<&- >&- 2>&-"):
                with self.subTest(word, closed=closed):
                    result = self.run_program("sh", "-c", f'exec "$0" {word} {closed}', LEAT)
                    self.assertIn(result.returncode, (0, 1, 2))
                    self.assertEqual(os.listdir(self.environment["TMPDIR"]), [])


class DeletedFolder(WorkloadTest):
    def test_only_what_needs_the_folder_fails(self):
        need_it = {"a module", "a glob", "a grant"}
        ways = {
            "before the start": 'mkdir gone; cd gone; rmdir ../gone; exec "$0" -c "$1"',
            "during the run": 'mkdir gone; exec "$0" -c "cd gone; rmdir ../gone; $1"',
        }
        for way, lines in ways.items():
            for name in WORKLOADS.keys() - need_it:
                with self.subTest(name, deleted=way):
                    script = self.script_for(name).replace("> result", f"> {self.folder}/result")
                    result = self.run_program("sh", "-c", lines, LEAT, script)
                    self.assertEqual(result.returncode, 0, result.stderr)
                    self.assert_nothing_is_lost_or_left([WHOLE])

    def test_what_needs_it_says_so(self):
        scripts = ["echo x > f", "echo x >> f", "cat < f", "cwd", "absolute-path f", "ls *", "./f"]
        scripts += ["cd sub", "use 'm.leat'", "with-lock f { () }", "source-env f", "file-info f"]
        scripts += ["grant [read: [/]] { from-line < f }", "resolve-path ."]
        for script in scripts:
            with self.subTest(script):
                lines = 'mkdir gone; cd gone; rmdir ../gone; exec "$0" -c "$1"'
                result = self.run_program("sh", "-c", lines, LEAT, script)
                self.assertIn("the working folder has been deleted", result.stderr)


if __name__ == "__main__":
    unittest.main()
