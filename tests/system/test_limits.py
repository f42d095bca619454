"""Each stated limit from both sides, and memory that stays flat, under caps on memory and time."""

import resource
import subprocess
import unittest

from support import LEAT, LeatTest

GIB = 1 << 30
LONG_RUN_SECONDS = 300


def cap():
    resource.setrlimit(resource.RLIMIT_DATA, (4 * GIB, 4 * GIB))
    resource.setrlimit(resource.RLIMIT_CPU, (30, 30))


class LimitTest(LeatTest):
    def run_capped(self, script):
        """The cap is on processor time, which a busy machine does not use up."""
        shell = self.start(LEAT, self.write("t.leat", script + "\n"), preexec_fn=cap)
        stdout, stderr = shell.communicate(timeout=LONG_RUN_SECONDS)
        return subprocess.CompletedProcess(shell.args, shell.returncode, stdout, stderr)

    def assert_limit(self, script_of, limit, code, status, margin=1):
        within = self.run_capped(script_of(limit))
        self.assertEqual((within.returncode, within.stdout), (0, "ok\n"), within.stderr)
        beyond = self.run_capped(script_of(limit + margin))
        self.assertEqual((beyond.returncode, beyond.stdout), (status, ""))
        self.assertRegex(beyond.stderr, rf"^error\[{code}")
        self.assertLess(len(beyond.stderr), 1500)


class Depths(LimitTest):
    def test_nesting_of_source(self):
        self.assert_limit(lambda n: f"let x = {'[' * n}{']' * n}; echo ok", 1000, "S", 2)
        self.assert_limit(lambda n: f"{'if true { ' * n}echo ok{' }' * n}", 1000, "S", 2)

    def test_chains(self):
        self.assert_limit(lambda n: f"let x = $[0{' + 1' * n}]; echo ok", 10_000, "S", 2, 101)
        self.assert_limit(lambda n: f"echo ok{' ? echo no' * n}", 10_000, "S", 2, 101)
        self.assert_limit(lambda n: f"echo ok{' && ()' * n}", 10_000, "S", 2, 101)

    def test_words_from_braces(self):
        def script(count):
            return "echo {" + ",".join("x" * count) + "} > /dev/null; echo ok"

        self.assert_limit(script, 10_000, "T0032", 2)

    def test_depth_of_modules(self):
        self.write("0.leat", "")
        for depth in range(1, 201):
            self.write(f"{depth}.leat", f"let _ = use '{depth - 1}.leat'")
        self.assert_limit(lambda n: f"let _ = use '{n - 1}.leat'; echo ok", 200, "T0028", 2)

    def test_size_of_a_type(self):
        def script(fields):
            return f"let r = [{', '.join(f'f{n}: 1' for n in range(fields))}]; echo ok"

        self.assert_limit(script, (200_000 - 2) // 3, "T0017", 2)

    def test_depth_of_compared_types(self):
        def script(depth):
            wrapped = "".join("let a = [$a]; let b = [$b]\n" for _ in range(depth))
            return f"if true {{ let a = 1; let b = 2\n{wrapped}let _ = [$a, $b] }}; echo ok"

        self.assert_limit(script, 4000, "T0017", 2)

    def test_nesting_of_data(self):
        def script(depth):
            return f"let d = from-json << '{'[' * depth}{']' * depth}'; let _ = to-json $d; echo ok"

        self.assert_limit(script, 1000, "R001[05]", 1)

    def test_nesting_of_encoded_data(self):
        def script(depth):
            chain = f"range 0 {depth} | fold {{ |rest _| `link $rest }} !{{`end}}"
            return f"let chain = {chain}; let _ = to-json $chain; echo ok"

        self.assert_limit(script, 999, "R001[15]", 1, 2)

    def test_expansion_of_yaml_aliases(self):
        """32 MiB and 100 times the text allow 132 uses of a text of 1 MiB."""

        def script(uses):
            self.write("data.yaml", f"a: &a {'x' * (1 << 20)}\nb: [{', '.join(['*a'] * uses)}]\n")
            return "let data = from-yaml < data.yaml; let _ = length $data[b]; echo ok"

        self.assert_limit(script, 132, "R0015", 1)

    def test_depth_of_calls(self):
        def script(depth):
            return (
                "let down = { |n| if $[n == 1] { 0 } else { $[1 + down(n - 1)] } }\n"
                f"let _ = down {depth}; echo ok"
            )

        self.assert_limit(script, 1_000_000, "R0015", 1, 1000)

    def test_depth_of_calls_through_builtins(self):
        def script(depth):
            inner = "guard { $[1 + down(n - 1)] } { () }"
            return (
                f"let down = {{ |n| if $[n == 0] {{ 0 }} else {{ {inner} }} }}\n"
                f"let _ = down {depth}; echo ok"
            )

        self.assert_limit(script, 100_000, "R0015", 1, 100)

    def test_depth_of_pipelines(self):
        def script(depth):
            nest = "let nest = { |n| if $[n == 0] { echo ok } else { nest $[n - 1] | cat } }"
            return f"{nest}; nest {depth}"

        self.assert_limit(script, 250, "R0015", 1)


class Sizes(LimitTest):
    def test_size_of_a_decoded_line(self):
        self.assert_limit(
            lambda n: f"head -c {n} /dev/zero | each-line {{ |_| echo ok }}", GIB, "R0015", 1
        )

    def test_size_of_a_capture(self):
        self.assert_limit(lambda n: f"let _ = head -c {n} /dev/zero; echo ok", GIB, "R0015", 1)

    def test_size_of_a_built_text(self):
        self.assert_limit(lambda n: f"let _ = pad-left {n} x; echo ok", GIB, "R0015", 1)

    def test_length_of_a_list(self):
        self.assert_limit(lambda n: f"let _ = range 0 {n}; echo ok", 1 << 27, "R0015", 1)


class FlatMemory(LeatTest):
    REPORT = "sh -c 'grep VmHWM /proc/$PPID/status; ls /proc/$PPID/fd | wc -l'"

    def measure(self, *arguments, stdin=""):
        """The shell's own peak memory, and how many descriptors it has open at its end."""
        shell = self.start(LEAT, *arguments, preexec_fn=cap)
        stdout, stderr = shell.communicate(stdin, timeout=LONG_RUN_SECONDS)
        self.assertEqual(shell.returncode, 0, stderr)
        *_, peak, _, descriptors = stdout.split()
        return int(peak), int(descriptors)

    def assert_flat(self, measure_after, few, many):
        (low_peak, low_count), (high_peak, high_count) = measure_after(few), measure_after(many)
        self.assertLess(high_peak - low_peak, 1024)
        self.assertEqual(high_count, low_count)

    def assert_loop_is_flat(self, turn, few, many):
        def measure_after(count):
            return self.measure("-c", f"for !{{range 0 {count}}} {{ |n| {turn} }}; {self.REPORT}")

        self.assert_flat(measure_after, few, many)

    def test_a_session_keeps_no_text_that_it_only_measured(self):
        measure = "head -c 60000000 /dev/zero | from-string | length"
        result = self.run_program(
            LEAT, "-i", stdin=f"{measure}\nsh -c 'grep VmRSS /proc/$PPID/status'\n"
        )
        length, _, resident_kilobytes, _ = result.stdout.split()
        self.assertEqual(length, "60000000")
        self.assertLess(int(resident_kilobytes), 30_000)

    def test_turns_of_a_loop(self):
        turn = "let r = [n: $n, text: \"turn number $n of very many\"]; assert $[$r[n] >= 0]"
        self.assert_loop_is_flat(turn, 1000, 1_000_000)

    def test_programs(self):
        self.assert_loop_is_flat("^true", 200, 20_000)

    def test_pipelines_failures_and_workers(self):
        turn = "let _ = echo $n | cat; attempt { ^false > f }; await !{spawn { echo $n > f }}"
        self.assert_loop_is_flat(turn, 100, 1500)

    def test_input_of_a_streaming_decoder(self):
        def measure_after(count):
            rows = f"yes '{{\"n\": 1, \"text\": \"some words\"}}' | head -{count}"
            total = "fold-jsonl { |total row| $[total + $row[n] + 0] } 0"
            return self.measure("-c", f"let _ = {rows} | {total}; {self.REPORT}")

        (low_peak, _), (high_peak, _) = measure_after(500_000), measure_after(5_000_000)
        self.assertLess(high_peak, 2 * low_peak)

    def test_units_of_a_session(self):
        def measure_after(count):
            units = "".join(
                f"let d = from-json << '[{n}]'; let f = {{ |x| $[x + {n}] }}\nlet y = f $d[0]\n"
                for n in range(count // 2)
            )
            return self.measure("-i", stdin=f"{units}{self.REPORT}\n")

        self.assert_flat(measure_after, 200, 10_000)


if __name__ == "__main__":
    unittest.main()
