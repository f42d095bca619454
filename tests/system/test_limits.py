"""Each limit in docs/limits.md from both sides, under caps on memory and time."""

import unittest

from support import GIB, LeatTest


def wrapped(name, value, depth):
    """Statements that bind the name to the value, inside this many records."""
    return f"let {name} = {value}\n" + f"let {name} = [a: ${name}]\n" * depth


class LimitTest(LeatTest):
    def run_script(self, script):
        return self.run_capped(self.write("t.leat", script + "\n"))

    def assert_refuses(self, script, code, status, words=""):
        beyond = self.run_script(script)
        self.assertEqual((beyond.returncode, beyond.stdout), (status, ""))
        self.assertRegex(beyond.stderr, rf"^error\[{code}.*{words}")
        self.assertLess(len(beyond.stderr), 1500)

    def assert_limit(self, script_of, limit, code, status, words, margin=1):
        """Within the limit the script prints the limit, and beyond it the error has these words."""
        within = self.run_script(script_of(limit))
        self.assertEqual((within.returncode, within.stdout), (0, f"{limit}\n"), within.stderr)
        self.assert_refuses(script_of(limit + margin), code, status, words)


class Source(LimitTest):
    def test_nesting(self):
        for script in (
            lambda n: f"let x = {'[' * n}{n}{']' * n}; echo $x{'[0]' * n}",
            lambda n: f"{'if true { ' * n}echo {n}{' }' * n}",
            lambda n: "echo " + '"!{echo ' * n + f"{n}" + '}"' * n,
        ):
            self.assert_limit(script, 1000, "S0018", 2, "1,000 deep")

    def test_chains(self):
        """The statement around a chain has 100 levels of its own."""
        for script in (
            lambda n: f"echo $[0{' + 1' * n}]",
            lambda n: f"{'die no ? ' * n}echo {n}",
            lambda n: f"{'() && ' * n}echo {n}",
            lambda n: f"if true {{ {wrapped('v', n, n)}echo $v{'[a]' * n} }}",
        ):
            self.assert_limit(script, 10_000, "S0018", 2, "chains", 101)

    def test_words_from_braces(self):
        def script(count):
            return "echo {" + ",".join("x" * count) + "} | wc -w"

        self.assert_limit(script, 10_000, "T0032", 2, "")

    def test_depth_of_modules(self):
        self.write("1.leat", "let depth = 1")
        for depth in range(2, 202):
            inner = f"let _inner = use '{depth - 1}.leat'"
            self.write(f"{depth}.leat", f"{inner}; let depth = $[$_inner[depth] + 1]")
        self.assert_limit(lambda n: f"let m = use '{n}.leat'; echo $m[depth]", 200, "T0028", 2, "")

    def test_size_of_a_type(self):
        def script(fields):
            record = ", ".join(f"f{n}: {n + 1}" for n in range(fields))
            return f"let r = [{record}]; echo $r[f{fields - 1}]"

        self.assert_limit(script, (200_000 - 2) // 3, "T0017", 2, "too large")

    def test_depth_of_compared_types(self):
        def two_values(n):
            values = wrapped("x", 1, n) + wrapped("y", n, n)
            return f"if true {{ {values}let both = [$x, $y]; echo $both[1]{'[a]' * n} }}"

        def indexed_parameter(n):
            leaf = f"let leaf = {{ |x| $x{'[a]' * n} }}"
            return f"{leaf}; if true {{ {wrapped('v', n, n)}echo !{{leaf $v}} }}"

        for script in (two_values, indexed_parameter):
            self.assert_limit(script, 4000, "T0017", 2, "too large")


class Depths(LimitTest):
    def test_nesting_of_decoded_data(self):
        def script(decoder, around, depth):
            data = around.format(f"{'[' * (depth - 1)}{depth}{']' * (depth - 1)}")
            return f"let d = {decoder} << '{data}'; to-json $d[a] | tr -d '[]'"

        for form in (("from-json", '{{"a": {}}}'), ("from-yaml", "a: {}"), ("from-toml", "a = {}")):
            with self.subTest(form):
                self.assert_limit(lambda n: script(*form, n), 1000, "R001[05]", 1, "1,000 deep")

    def test_nesting_of_encoded_data(self):
        def script(depth):
            chain = f"range 1 {depth} | fold {{ |rest _| `link $rest }} !{{`end 0}}"
            return f"let text = to-json !{{{chain}}}; tr -cd '{{' << $text | wc -c"

        self.assert_limit(script, 1000, "R001[15]", 1, "1,000 deep")

    def test_expansion_of_yaml_aliases(self):
        """32 MiB and 100 times the text allow 132 uses of a text of 1 MiB."""

        def script(uses):
            self.write("data.yaml", f"a: &a {'x' * (1 << 20)}\nb: [{', '.join(['*a'] * uses)}]\n")
            return "let data = from-yaml < data.yaml; echo !{length $data[b]}"

        self.assert_limit(script, 132, "R0015", 1, "alias")

    def test_depth_of_calls(self):
        down = "let down = { |n| if $[n == 1] { 1 } else { $[1 + down(n - 1)] } }"
        self.assert_limit(
            lambda n: f"{down}; echo !{{down {n}}}", 1_000_000, "R0015", 1, "nested", 1000
        )

    def test_depth_of_calls_through_the_shell(self):
        for inner in (
            "guard { $[1 + down(n - 1)] } { () }",
            "!{ $[1 + down(n - 1)] } << ''",
            "let text = echo $[1 + down(n - 1)]; int $text",
        ):
            down = f"let down = {{ |n| if $[n == 0] {{ 0 }} else {{ {inner} }} }}"
            self.assert_limit(
                lambda n: f"{down}; echo !{{down {n}}}", 100_000, "R0015", 1, "nested", 100
            )

    def test_depth_of_pipelines_and_workers(self):
        self.data_limit = None
        for level, limit in (
            ("int !{{ echo !{nest $[n - 1]} } | cat}", 250),
            ("via [] { nest $[n - 1] }", 250),
            ("await !{spawn { nest $[n - 1] }}", 1000),
            ("[$[n - 1]] | par 1 $nest | sum", 1000),
        ):
            with self.subTest(level):
                nest = f"let nest = {{ |n| if $[n == 0] {{ 0 }} else {{ $[1 + !{{{level}}}] }} }}"
                self.assert_limit(
                    lambda n: f"{nest}; echo !{{nest {n}}}", limit, "R0015", 1, f"{limit:,} deep"
                )

    def test_deep_workers_at_once(self):
        """The gate is one of them, and the rest wait for it until all have started."""
        self.data_limit = None

        def script(count):
            start = f"range 1 {count} | map {{ |_| spawn {{ await $gate }} }}"
            gate = "let gate = spawn { let _ = from-string < fifo; 1 }"
            body = f"{gate}; let all = {start}; to-string '' > fifo; $[1 + sum(map(await, all))]"
            return f"rm -f fifo; mkfifo fifo; echo !{{{'await !{spawn { ' * 3}{body}{' }}' * 3}}}"

        self.assert_limit(script, 10_000, "R0015", 1, "at once")

    def test_recursion_that_branches(self):
        self.data_limit = None
        for body in (
            "let a = spawn { split 0 }; let b = spawn { split 0 }; $[await(a) + await(b)]",
            "[1, 2] | par 2 $split | length",
        ):
            script = f"let split = {{ |_| {body} }}; echo !{{split 0}}"
            self.assert_refuses(script, "R0015", 1, "(at once|1,000 deep)")


class Sizes(LimitTest):
    """One class, so that these do not hold their gigabytes at the same time."""

    def assert_text_limit(self, script_of):
        self.assert_limit(script_of, GIB, "R0015", 1, "1 GiB")

    def test_a_capture(self):
        self.assert_text_limit(lambda n: f"let t = head -c {n} /dev/zero; echo !{{length $t}}")

    def test_a_decoded_line(self):
        measure = "each-line { |line| echo !{length $line} }"
        self.assert_text_limit(lambda n: f"head -c {n} /dev/zero | {measure}")

    def test_a_whole_input(self):
        self.assert_text_limit(lambda n: f"echo !{{head -c {n} /dev/zero | from-string | length}}")

    def test_a_decoded_json_string(self):
        def script(size):
            quoted = f"{{ printf '\"'; head -c {size} /dev/zero | tr '\\0' x; printf '\"' }}"
            return f"let text = {quoted} | from-json; echo !{{length !{{trim $text}}}}"

        self.assert_text_limit(script)

    def test_a_built_text(self):
        self.assert_text_limit(lambda n: f"echo !{{length !{{pad-left {n} x}}}}")

    def test_a_built_list(self):
        def script(count):
            return f"let list = range 0 {count}; echo $[$list[-1] + 1]"

        self.assert_limit(script, 1 << 27, "R0015", 1, "elements")

    def test_a_range_that_feeds_a_loop_is_not_built(self):
        result = self.run_script("echo !{range 0 9000000000 | any { |n| $[n == 5] }}")
        self.assertEqual((result.stdout, result.stderr), ("true\n", ""))

    def test_a_frame(self):
        """The text's bytes take six each on the wire, and the block and scope under 6,000."""

        def script(size):
            text = f"head -c {size} /dev/zero | tr '\\0' '\\1'"
            return f"let text = {text}; echo !{{via [] {{ length $text }}}}"

        self.assert_limit(script, GIB // 6 - 1000, "R0015", 1, "a frame holds 1 GiB", 1000)


if __name__ == "__main__":
    unittest.main()
