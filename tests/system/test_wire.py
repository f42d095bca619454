"""The wire against all the code that the checker makes, and against another front end."""

import json
import re
import unittest

from support import LEAT, REPOSITORY, TIME_LIMIT_SECONDS, LeatTest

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


class FrontEnd(LeatTest):
    """A front end written from docs/wire.md."""

    def greet(self):
        self.engine = self.start(LEAT, "--engine", text=False)
        name, from_engine, *build = self.receive()
        self.assertEqual((name, from_engine), ("Hello", True))
        self.send("Hello", False, *build)

    def send(self, *message):
        body = json.dumps(message).encode() + b"\n"
        self.engine.stdin.write(len(body).to_bytes(4, "big") + body)
        self.engine.stdin.flush()

    def receive(self):
        length = int.from_bytes(self.engine.stdout.read(4), "big")
        return json.loads(self.engine.stdout.read(length))

    def run_unit(self, source):
        """Gives the unit's output and its ending."""
        self.send("RunUnit", "unit", source, False, 1000)
        output = ""
        while (message := self.receive())[0] != "Finished":
            output += message[2] if message[0] == "Output" else ""
        return output, message[2]

    def test_a_session_lasts(self):
        page = (REPOSITORY / "docs/wire.md").read_text()
        self.greet()
        self.send(*json.loads(re.search(r'^\["Attach".*', page, re.MULTILINE)[0]))
        output, ending = self.run_unit("let n = 20; echo bound")
        self.assertEqual((output, ending[0]), ("bound\n", "Showed"))
        self.assertEqual(self.run_unit("$[n + 1]")[1][2:], ["Int", "21\n", 3])
        output, ending = self.run_unit("echo ran; upper $n")
        self.assertEqual((output, ending[0], ending[1][0][0][0]), ("", "Refused", "T"))
        self.assertEqual(self.run_unit("exit 3")[1], ["Exited", 3])
        self.assertEqual(self.run_unit("echo $n")[0], "20\n")
        self.engine.stdin.close()
        self.assertEqual(self.engine.wait(TIME_LIMIT_SECONDS), 0)

    def test_the_length_of_a_frame(self):
        for length, complaint in [(1 << 30, b"cut short"), ((1 << 30) + 1, b"past the limit")]:
            self.greet()
            start = length.to_bytes(4, "big") + b"["
            self.assertIn(complaint, self.engine.communicate(start, TIME_LIMIT_SECONDS)[1])


if __name__ == "__main__":
    unittest.main()
