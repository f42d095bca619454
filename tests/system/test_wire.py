"""The wire against all the code that the checker makes."""

import json
import unittest

from support import REPOSITORY, LeatTest

import casefile


class Wire(LeatTest):
    def test_an_engine_accepts_the_code_of_every_script_test(self):
        """The engine validates and compiles all that it is sent, even if none of it runs."""
        scripts = [
            case.script
            for path in sorted((REPOSITORY / "tests/scripts").rglob("*.cases"))
            for case in casefile.load(path).cases
            if case.script.strip() and case.status != 2 and "use " not in case.script
        ]
        names = [self.write(f"{n}.leat", script).name for n, script in enumerate(scripts)]
        modules = [self.write(f"use-{name}", f"let _ = use '{name}'").name for name in names]
        report = json.loads(self.leat("check", "--format", "json", *modules).stdout)
        refused = {d["file"].rpartition("/")[2].removeprefix("use-") for d in report["diagnostics"]}
        uses = [f"let _ = use '{name}'" for name in names if name not in refused]
        self.assertGreater(len(uses), len(names) * 3 // 4)
        body = "\n".join(uses)
        block = f"if is-empty $ARGS {{ echo compiled }} else {{ {body} }}"
        self.write("t.leat", f"via [] {{ {block} }}")
        for optimise in ("1", "0"):
            self.environment["LEAT_OPTIMISE"] = optimise
            result = self.leat("t.leat")
            self.assertEqual((result.stdout, result.stderr), ("compiled\n", ""))


if __name__ == "__main__":
    unittest.main()
