"""`leat schema` against a real validator: it and the door must agree on generated documents."""

import json
import random
import unittest

from support import LeatTest

try:
    import jsonschema
except ImportError:
    jsonschema = None

TREE = {"n": 1, "kids": [{"n": 2, "kids": []}, {"n": 3, "kids": [{"n": 4, "kids": []}]}]}

# What a script does with `d`, and a document that suits it.
USES = [
    ("echo $[$d[n] + 1] !{upper $d[name]}", {"n": 1, "name": "a"}),
    ("for $d[rows] { |r| if $r[on] { echo \"$r[id]\" } }", {"rows": [{"on": True, "id": 1}]}),
    ("echo $[$d[a][b] ?? 0] $[$d[c] ?? 'x']", {"a": {"b": 1}, "c": "y"}),
    ("echo !{sum !{values $d[a]}} !{length $d[b]}", {"a": {"x": 1, "y": 2}, "b": [1]}),
    ("echo !{upper $d[a]} !{keys $d}", {"a": "x", "b": "y"}),
    ("echo $[d == [a: 1, b: ['x']]]", {"a": 1, "b": ["x"]}),
    ("echo $[$d[a] > 1] !{abs $d[b]} $[$d[c] == ()]", {"a": 0.5, "b": 1, "c": None}),
    ("let f = { |t| $[$t[n] + sum(map($f, $t[kids]))] }; echo !{f $d}", TREE),
    ("let f = { |p| upper $p[n] }; echo !{map $f [$d[a], $d[b] ?? $d[a]]}", {"a": {"n": "x"}}),
]

# Whole floats are left out: see the test of the differences.
SAMPLES = [None, True, 0, -7, 2**63, 2.5, "", "x", [], [1], ["x", None], {}, {"b": 1}, {"n": "x"}]


def mutate(value, generator):
    """The value with one part replaced, removed or added."""
    if not isinstance(value, (dict, list)) or not value or generator.random() < 0.15:
        return generator.choice(SAMPLES)
    copy = value.copy()
    key = generator.choice(list(copy) if isinstance(copy, dict) else range(len(copy)))
    action = generator.random()
    if action < 0.15:
        del copy[key]
    elif action < 0.3 and isinstance(copy, dict):
        copy[generator.choice("abz")] = generator.choice(SAMPLES)
    else:
        copy[key] = mutate(copy[key], generator)
    return copy


@unittest.skipIf(jsonschema is None, "needs python3-jsonschema")
class Schema(LeatTest):
    def verdicts(self, use, documents):
        """For each document, whether the validator and whether the door takes it."""
        self.write("door.leat", f"""
            from-lines | each {{ |text|
              try {{
                let d = from-json << $text
                if false {{ {use} }}
                echo yes
              }} {{ |e| echo no }}
            }}""")
        printed = self.leat("schema", "door.leat")
        self.assertEqual(printed.stderr, "")
        schema = json.loads(printed.stdout)
        validator = jsonschema.validators.validator_for(schema)
        validator.check_schema(schema)
        lines = "".join(json.dumps(document) + "\n" for document in documents)
        answers = self.leat("door.leat", stdin=lines).stdout.split()
        return [
            (validator(schema).is_valid(document), answer == "yes")
            for document, answer in zip(documents, answers, strict=True)
        ]

    def test_agrees_with_the_door(self):
        generator = random.Random(8)
        for use, suitable in USES:
            with self.subTest(use):
                documents = [suitable] + [mutate(suitable, generator) for _ in range(150)]
                verdicts = self.verdicts(use, documents)
                disputed = [item for item, (one, other) in zip(documents, verdicts) if one != other]
                self.assertEqual(disputed, [])
                self.assertEqual(set(verdicts), {(True, True), (False, False)})

    def test_differs_where_the_manual_says(self):
        for use, document in [
            ("echo $[d + 1]", 3.0),
            ("echo $[d * 1.5]", 3),
            ("echo !{sort-list $d}", [1, "a"]),
        ]:
            with self.subTest(use):
                self.assertEqual(self.verdicts(use, [document]), [(True, False)])


if __name__ == "__main__":
    unittest.main()
