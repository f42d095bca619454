"""The library's reference page, its names, and its functions against Python's on seeded data."""

import csv
import io
import json
import random
import re
import unittest
from collections import Counter
from datetime import UTC, datetime, timedelta, timezone
from pathlib import Path

from support import REPOSITORY, LeatTest


class Reference(LeatTest):
    def test_the_page_is_fresh(self):
        """The examples on that page are run with those of every other."""
        self.assertEqual(
            (REPOSITORY / "docs/library.md").read_text(),
            self.leat("help", "--markdown").stdout,
            "run: leat help --markdown > docs/library.md",
        )

    def test_names_are_distinct_and_hide_no_common_program(self):
        names = re.findall(r"(?m)^### (\S+)$", self.leat("help", "--markdown").stdout)
        self.assertIn("map", names)
        self.assertEqual(sorted(names), sorted(set(names)))
        common = (Path(__file__).parent / "common_programs.txt").read_text().split()
        self.assertEqual(set(names) & set(common), {"echo", "fold", "sum"})


class AgainstPython(LeatTest):
    def setUp(self):
        super().setUp()
        self.random = random.Random(7)

    def mapped(self, block, inputs):
        script = f"from-json | map {{ |x| {block} }} | to-json"
        return json.loads(self.output_of(script, stdin=json.dumps(inputs)))

    def text(self, alphabet, longest):
        return "".join(self.random.choices(alphabet, k=self.random.randint(0, longest)))

    def check_sorting(self, make_key):
        lists = [[make_key() for _ in range(size)] for size in (1, 47, 48, 300, 2000)]
        for name, reverse in (("sort-list-by", False), ("sort-list-desc-by", True)):
            block = f"enumerate $x | {name} {{ |e| $e[item] }} | map {{ |e| $e[index] }}"
            wanted = [sorted(range(len(x)), key=x.__getitem__, reverse=reverse) for x in lists]
            self.assertEqual(self.mapped(block, lists), wanted)

    def test_sorting_ints(self):
        self.check_sorting(lambda: self.random.randint(-(2**63), 2**63 - 1) >> self.shift())

    def test_sorting_mixed_numbers(self):
        self.check_sorting(lambda: self.random.choice([self.shift(), self.random.gauss(0, 50)]))

    def test_sorting_texts(self):
        self.check_sorting(lambda: "shared-start"[: self.shift()] + self.text("\0aé", 9))

    def shift(self):
        return self.random.randrange(64)

    def test_text(self):
        texts = [self.text("aab,, \t\n\u00a0é日", 30) for _ in range(300)]
        for block, function in {
            "words $x": str.split,
            "trim $x": str.strip,
            "upper $x": str.upper,
            "lines $x": str.splitlines,
            "split-on ,, $x": lambda x: x.split(",,"),
            "replace-all aa é $x": lambda x: x.replace("aa", "é"),
            "contains 'a,a' $x": lambda x: "a,a" in x,
            "slice 3 -2 $x": lambda x: x[3:-2],
            r"re-find-all '\w*' $x": lambda x: re.findall(r"\w*", x),
            r"re-replace-all '(a*)(,?)' '$2<$1>' $x": lambda x: re.sub("(a*)(,?)", r"\2<\1>", x),
        }.items():
            with self.subTest(block):
                self.assertEqual(self.mapped(block, texts), [function(x) for x in texts])

    def test_words_and_pieces_of_long_texts(self):
        """They are found 64 bytes at a time, and a space may be several bytes."""
        alphabet = "abcdefghé€😀\x01" * 2 + " \t\u00a0\u2003\u3000"
        texts = [self.text(alphabet, 200) for _ in range(400)]
        self.assertEqual(self.mapped("words $x", texts), [text.split() for text in texts])
        self.assertEqual(self.mapped("split-on a $x", texts), [text.split("a") for text in texts])

    def test_a_map_that_grows_past_its_mapped_pages_and_is_then_copied(self):
        keys = [self.text("abcdefgh", 20) for _ in range(400_000)]
        script = """let keys = from-json
            let counts = count-by { |key| $key } $keys
            let fewer = take 1000 $keys | fold { |all key| without $key $all } $counts
            to-json [$counts, [...$fewer, "a new key": 1]]"""
        counts, fewer = json.loads(self.output_of(script, stdin=json.dumps(keys)))
        wanted = Counter(keys)
        self.assertTrue(list(counts.items()) == list(wanted.items()))
        for key in keys[:1000]:
            wanted.pop(key, None)
        self.assertTrue(list(fewer.items()) == [*wanted.items(), ("a new key", 1)])

    def test_streamed_rows_of_a_large_csv(self):
        """Only two columns are built, on several cores, from cells that pieces of input cut."""
        rows = [[str(n), *(self.text('ab ,"\n', 30) for _ in range(3))] for n in range(40_000)]
        table = io.StringIO()
        csv.writer(table).writerows([["id", "x", "y", "z"], *rows])
        script = "fold-csv { |all row| [...$all, [$row[z], $row[id]]] } [] | to-json"
        read = json.loads(self.output_of(script, stdin=table.getvalue()))
        self.assertTrue(read == [[row[3], row[0]] for row in rows])

    def test_times(self):
        seconds = [self.random.randint(-(2**34), 2**35) + 0.25 for _ in range(200)]
        zones = [timezone(timedelta(minutes=self.random.randint(-700, 800))) for _ in seconds]
        texts = [moment.isoformat() for moment in map(datetime.fromtimestamp, seconds, zones)]
        self.assertEqual(self.mapped("parse-time $x", texts), seconds)
        form = "%a %Y-%m-%d %j %H:%M:%S.%f"
        wanted = [datetime.fromtimestamp(time, UTC).strftime(form) for time in seconds]
        self.assertEqual(self.mapped(f"format-time '{form}' $x", seconds), wanted)


if __name__ == "__main__":
    unittest.main()
