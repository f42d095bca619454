"""Memory and descriptors that stay flat, however long a script or a session goes on."""

import unittest

from support import LEAT, LeatTest


class FlatMemory(LeatTest):
    REPORT = "sh -c 'grep VmHWM /proc/$PPID/status; ls /proc/$PPID/fd | wc -l'"

    def measure(self, *arguments, stdin=""):
        """The shell's own peak memory, and how many descriptors it has open at its end."""
        result = self.run_capped(*arguments, stdin=stdin)
        self.assertEqual(result.returncode, 0, result.stderr)
        *_, peak, _, descriptors = result.stdout.split()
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
