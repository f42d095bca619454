"""Random programs are accepted, give values of their types, and mean the same unoptimised.

A sanitized build also fails on a leak, and on an instruction that meets a value of the wrong type.
LEAT_SEEDS=FROM-BELOW tries other seeds than the usual few.
"""

import json
import os
import unittest

from program_generator.documents import fits
from program_generator.forms import MODULE
from program_generator.programs import MODULE_PATH, Generator, Style
from support import LeatTest

SEEDS = range(*map(int, os.environ.get("LEAT_SEEDS", "0-6").split("-")))

# A refusal by the checker, or a helper process's crash, which a program would take for a failure.
FAULT = r"error\[[PST]|Assertion|internal error|terminate called|signal|is faulty"


class RandomProgramTest(LeatTest):
    def programs(self, style):
        self.write(MODULE_PATH, MODULE)
        return ((seed, Generator(seed, style).program()) for seed in SEEDS)

    def outcome(self, *arguments, optimise, stdin=""):
        environment = self.environment | {"LEAT_OPTIMISE": str(int(optimise))}
        result = self.leat(*arguments, stdin=stdin, env=environment)
        self.assertEqual(result.returncode, 0, result.stderr[-3000:])
        self.assertNotRegex(result.stderr, FAULT)
        lines = result.stdout.splitlines()
        self.assertTrue(lines)
        for kind, _, value in (line.partition(" ") for line in lines):
            self.assertTrue(fits(kind, json.loads(value)), f"{value} is no {kind}")
        return lines, result.stderr.splitlines()

    def agreed_outcome(self, *arguments, stdin=""):
        plain = self.outcome(*arguments, optimise=False, stdin=stdin)
        self.assertEqual(self.outcome(*arguments, optimise=True, stdin=stdin), plain)
        return plain


class ClosedProgramTest(RandomProgramTest):
    def test_a_script_and_a_session_agree(self):
        for seed, program in self.programs(Style.CLOSED):
            with self.subTest(seed=seed):
                printed, _ = self.agreed_outcome(self.write("random.leat", program))
                self.assertEqual(self.outcome("-i", optimise=True, stdin=program)[0], printed)


class WeakScriptTest(RandomProgramTest):
    def test_statements_that_share_doors(self):
        for seed, program in self.programs(Style.SCRIPT):
            with self.subTest(seed=seed):
                self.agreed_outcome(self.write("random.leat", program))


class WeakSessionTest(RandomProgramTest):
    def test_units_that_use_a_binding_at_several_types(self):
        for seed, program in self.programs(Style.SESSION):
            with self.subTest(seed=seed):
                self.agreed_outcome("-i", stdin=program)


if __name__ == "__main__":
    unittest.main()
