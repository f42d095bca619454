"""Random programs mean the same with the optimiser on and off, as scripts and in a session.

LEAT_SEEDS=FROM-BELOW tries other seeds than the usual few.
"""

import os
import unittest

from program_generator import Generator
from support import LeatTest

SEEDS = range(*map(int, os.environ.get("LEAT_SEEDS", "0-8").split("-")))


class OptimiserTest(LeatTest):
    def outcome(self, *arguments, optimise, stdin=""):
        environment = self.environment | {"LEAT_OPTIMISE": str(int(optimise))}
        result = self.leat(*arguments, stdin=stdin, env=environment)
        self.assertEqual(result.returncode, 0, result.stderr)
        return result.stdout.splitlines(), result.stderr.splitlines()

    def test_random_programs(self):
        for seed in SEEDS:
            with self.subTest(seed=seed):
                program = Generator(seed).program()
                script = self.write("random.leat", program)
                plain = self.outcome(script, optimise=False)
                self.assertEqual(self.outcome(script, optimise=True), plain)
                self.assertEqual(self.outcome("-i", optimise=True, stdin=program), plain)


if __name__ == "__main__":
    unittest.main()
