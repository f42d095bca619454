"""`leat mcp`, through the official client, and through raw lines for what it would never send."""

import json
import signal
import socket
import unittest
from pathlib import Path

from support import (
    LEAT,
    TIME_LIMIT_SECONDS,
    LeatTest,
    harness,
    is_running,
    needs,
    needs_landlock,
    wait_until,
)

CLIENT = Path(__file__).resolve().parent / "mcp_client"

# It notes the ids of a program and of its child.
LONG_RUN = "sh -c 'sleep 600 & echo $$ $! > new; mv new pids; wait'"


class ServerTest(LeatTest):
    def assert_long_run_ends(self):
        pids = [int(pid) for pid in (self.folder / "pids").read_text().split()]
        wait_until(lambda: not any(map(is_running, pids)), "the run's programs to end")


@needs_landlock
@needs("node")
@unittest.skipUnless((CLIENT / "node_modules").exists(), "needs `npm ci` in mcp_client")
class ClientTest(ServerTest):
    def connect(self, *flags):
        self.client = self.start("node", CLIENT / "relay.js", LEAT, "mcp", *flags, stderr=None)

    def request(self, **request):
        self.client.stdin.write(json.dumps(request) + "\n")
        self.client.stdin.flush()
        return json.loads(self.client.stdout.readline())

    def call(self, source, tool="run", **arguments):
        arguments["source"] = source
        return self.request(method="callTool", params={"name": tool, "arguments": arguments})

    def succeeds(self, source, **arguments):
        result = self.call(source, **arguments)
        self.assertFalse(result["isError"], result["content"][0]["text"])
        return result["structuredContent"]

    def value_of(self, source, **arguments):
        return self.succeeds(source, **arguments)["value"]

    def fails(self, source, fragment, **arguments):
        result = self.call(source, **arguments)
        self.assertTrue(result["isError"], result)
        self.assertIn(fragment, result["content"][0]["text"])
        return result["structuredContent"]


class Tools(ClientTest):
    def test_the_descriptions_are_short_and_their_examples_check(self):
        self.connect()
        tools = self.request(method="listTools")["tools"]
        self.assertEqual([tool["name"] for tool in tools], ["run", "check"])
        text = " ".join(tool["description"] for tool in tools)
        self.assertLess(len(text.split()), 600)
        examples = [line for line in text.splitlines() if line.startswith("  ")]
        self.assertGreater(len(examples), 20)
        for example in examples:
            earlier = [line for line in examples[: examples.index(example)] if " let " in line]
            self.succeeds("\n".join(earlier + [example]), tool="check")

    def test_a_session_lasts(self):
        self.connect()
        first = self.succeeds("mkdir sub; cd sub; let n = 20; echo out; warn err; cat; [n: $n]")
        expected = {"stdout": "out\n", "stderr": "err\n", "value": {"n": 20}, "type": "[n: Int]"}
        self.assertEqual(first, expected | {"status": 0, "diagnostics": []})
        self.assertEqual(self.value_of("[$[n + 1], !{length !{path-name !{cwd}}}]"), [21, 3])
        self.fails("echo $n", "`n`", session="other")

        self.assertEqual(self.succeeds("touch made; $[n * 2]", tool="check")["type"], "Int")
        refusal = self.fails("touch made\nls | length", "T0012")
        self.assertEqual((refusal["status"], refusal["diagnostics"][0]["line"]), (2, 2))
        self.assertFalse((self.folder / "sub/made").exists())

        failure = self.fails("echo before; sh -c 'exit 7'", "R0001")
        self.assertEqual((failure["status"], failure["stdout"]), (7, "before\n"))
        self.assertEqual(self.succeeds(r"printf 'a\377\0'")["stdout"], "a\ufffd\0")

    def test_outputs_and_values_are_bounded(self):
        self.connect("--max-output", "1000")
        result = self.succeeds("seq 100000; range 0 100000")
        self.assertRegex(result["stdout"], r"(?s)^1\n2\n.*truncated: 587895 bytes.*\n100000\n$")
        self.assertRegex(result["value"], r"(?s)^\[0,1,2.*truncated")
        self.assertLess(len(json.dumps(result)), 3000)


class Survival(ClientTest):
    def test_timeouts_and_exits_keep_the_session(self):
        self.connect()
        self.succeeds("let kept = 5")
        spin = "guard { loop { |n| `next $[n + 1] } 0 } { echo cleaned }"
        result = self.fails(spin, "timed out", timeout=1)
        self.assertEqual((result["status"], result["stdout"]), (124, "cleaned\n"))
        self.assertEqual(self.fails("exit 3", "the session goes on")["status"], 3)
        self.assertEqual(self.succeeds("exec echo replaced")["stdout"], "replaced\n")
        self.assertEqual(self.value_of("$kept"), 5)

    def test_a_cancellation_ends_the_programs(self):
        self.connect()
        self.succeeds("let kept = 5")
        params = {"name": "run", "arguments": {"source": LONG_RUN}}
        aborted = self.request(method="callTool", params=params, abortAfterFile="pids")
        self.assertIn("error", aborted)
        self.assert_long_run_ends()
        self.assertEqual(self.value_of("$kept"), 5)

    def test_a_crashed_engine_is_replaced(self):
        self.connect()
        self.succeeds("let lost = 1; pins `set [key: kept, value: 2]")
        crash = "sh -c 'sleep 600 & echo $$ $! > pids; kill -KILL $PPID; wait'"
        self.fails(crash, "The engine died of SIGKILL")
        self.assert_long_run_ends()
        self.fails("$lost", "`lost`")
        self.assertEqual(self.value_of("pins `read kept"), 2)

    @unittest.skipUnless(harness.has_landlock(6), "needs Landlock's scope for signals")
    def test_signals_stay_inside_a_session(self):
        self.connect()
        engine = self.value_of("int !{sh -c 'echo $PPID'}")
        server = Path(f"/proc/{engine}/stat").read_text().rpartition(")")[2].split()[1]
        self.fails(f"sh -c 'kill {server}'", "not permitted")
        self.fails(f"sh -c 'kill {engine}'", "not permitted", session="other")
        sleeper = self.value_of("let started = detach sleeper sleep 600; $started[pid]")
        self.succeeds(f"sh -c 'kill {sleeper}'")
        wait_until(lambda: not is_running(sleeper), "the sleeper to end")
        self.succeeds("mkdir a b; touch a/f; ln a/f b/f")

    def test_an_audit_file_that_is_full_ends_the_run_and_not_the_server(self):
        self.connect("--audit", "/dev/full")
        self.fails("^true; sleep 600", "no space left on device")
        self.assertEqual(self.value_of("$[1 + 1]"), 2)

    def test_sessions_up_to_the_limit_all_clean_up_at_the_end(self):
        self.connect()
        for number in range(63):
            worker = f"spawn {{ guard {{ touch {number}; sleep 600 }} {{ rm {number} }} }}; ()"
            self.succeeds(worker, session=f"other {number}")
        self.fails("()", "there are 64 sessions already", session="one too many")
        wait_until(lambda: len(list(self.folder.iterdir())) == 63, "the workers to start")
        self.client.stdin.close()
        self.assertEqual(self.client.wait(TIME_LIMIT_SECONDS), 0)
        self.assertEqual(list(self.folder.iterdir()), [])
        self.assertEqual(list(Path(self.environment["TMPDIR"]).iterdir()), [])


class Confinement(ClientTest):
    def setUp(self):
        super().setUp()
        self.outside = self.folder.parent / "outside"
        self.outside.mkdir()
        (self.outside / "note").write_text("private\n")
        self.environment["API_TOKEN"] = "hunter2"
        listener = self.enterContext(socket.create_server(("127.0.0.1", 0)))
        self.knock = f"bash -c 'echo > /dev/tcp/127.0.0.1/{listener.getsockname()[1]}'"

    def test_the_default(self):
        self.connect()
        self.succeeds("echo a > here; touch $ENV[TMPDIR]/scratch")
        self.fails(f"from-string < {self.outside}/note", "R0023")
        self.fails(f"cat {self.outside}/note", "Permission denied")
        self.fails(f"echo a > {self.outside}/new", "R0023")
        self.fails(f"via [] {{ touch {self.outside}/new }}", "Permission denied")
        self.fails(self.knock, "socket: ")
        self.assertNotIn("hunter2", self.succeeds("env")["stdout"])
        temporary = Path(self.value_of("$ENV[TMPDIR]"))
        self.assertTrue((temporary / "scratch").exists())
        self.client.stdin.close()
        wait_until(lambda: not temporary.exists(), "the temporary folder to go")

    def test_flags_widen_it(self):
        self.connect("--read", self.outside, "--net", "--env", "API_TOKEN", "--audit", "../trail")
        self.assertEqual(self.succeeds(f"cat {self.outside}/note")["stdout"], "private\n")
        self.fails(f"touch {self.outside}/new", "Permission denied")
        self.succeeds(self.knock)
        self.assertEqual(self.value_of("$ENV[API_TOKEN]"), "hunter2")
        self.assertIn('"touch"', (self.folder.parent / "trail").read_text())


class Doors(ClientTest):
    def test_pins_and_transcript(self):
        self.connect()
        self.succeeds("pins `set [key: host, value: [port: 80]]; pins `set [key: b, value: true]")
        self.assertEqual(self.value_of("pins `list"), ["b", "host"])
        self.assertEqual(self.value_of("let h = pins `read host; $[$h[port] + 1]"), 81)
        self.fails("let h = pins `read host; upper $h[port]", "pins: /port is")
        self.fails("let n = pins `clear b; $[n + 1]", "R0009")
        self.fails("pins `read hots", "did you mean `host`?")

        self.succeeds("echo out; warn err")
        last = {"source": "echo out; warn err", "status": 0, "stdout": "out\n", "stderr": "err\n"}
        self.assertEqual(self.value_of("transcript `last 1"), [last])
        statuses = self.value_of("transcript `last 99 | map { |run| $run[status] }")
        self.assertEqual(statuses, [0, 0, 0, 1, 1, 1, 0, 0])
        self.fails("let runs = transcript `last 1; $runs[0][stdin]", "/0/stdin is missing")

    def test_a_fork_is_a_scrubbed_snapshot(self):
        self.connect()
        self.succeeds("""
            effect Ask { value : Unit -> Int }
            let base = 40
            let add = { |n| $[base + n] }
            let job = spawn { 1 }
            let holder = [jobs: [$job]]
            alias greet { |_| echo hello }
            agents `start [name: kid]
            let later = 1
        """)
        asked = "handle add(a.value()) with Ask as a { value() => 2 }"
        self.assertEqual(self.value_of(asked, session="kid"), 42)
        self.assertEqual(self.succeeds("greet", session="kid")["stdout"], "hello\n")
        for name in ("job", "holder", "later"):
            self.fails(f"let copy = ${name}", f"`{name}`", session="kid")
        self.succeeds("let base = 0", session="kid")
        self.assertEqual(self.value_of("[$base, !{await $job}]"), [40, 1])

    def test_a_reply_is_admitted_at_the_read(self):
        self.connect()
        self.succeeds("agents `start [name: kid, grant: [net: false]]")
        self.fails("agents `read kid", "gave no reply")
        self.succeeds("agents `send [to: kid, source: 'sleep 0.1; agents `reply [score: 3]']")
        self.assertEqual(self.value_of("agents `read kid"), {"reply": {"score": 3}})
        result = self.fails(
            "let r = agents `read kid\necho unreached\necho $r[reply][verdict]",
            "/reply/verdict is missing, but line 3 reads it",
        )
        self.assertEqual(result["stdout"], "")
        self.fails("agents `send [to: kid, source: 'die why']; agents `read kid", "failed: why")
        self.fails("agents `reply 1", "no parent")

    def test_a_child_is_only_ever_narrower(self):
        self.connect()
        self.succeeds("mkdir out; agents `start [name: kid, grant: [write: [out, /], read: [/]]]")
        self.succeeds("agents `start [name: judge, grant: [write: [out]]]")
        self.fails(f"touch {self.folder.parent}/escaped", "Permission denied", session="kid")
        self.succeeds("touch out/fine", session="judge")
        self.fails("touch here", "Permission denied", session="judge")
        self.succeeds("agents `start [name: clerk, grant: [write: [.]]]", session="judge")
        self.fails("touch here", "Permission denied", session="clerk")
        for other in ("main", "kid"):
            source = f"agents `send [to: {other}, source: 'touch here']"
            self.fails(source, "has no agent", session="judge")
        self.fails("agents `start [name: main]", "is taken", session="judge")

        self.succeeds(f'agents `send [to: kid, source: #\'{LONG_RUN} \'#]')
        wait_until((self.folder / "pids").exists, "the child's run to start")
        self.assertEqual(self.value_of("agents `cancel kid; agents `list"), ["judge"])
        self.assert_long_run_ends()
        self.succeeds("agents `cancel judge")
        self.fails("touch here", "was cancelled", session="clerk")


@needs_landlock
class RawLines(ServerTest):
    @staticmethod
    def call(identifier, arguments, name="run"):
        params = {"name": name, "arguments": arguments}
        request = {"jsonrpc": "2.0", "id": identifier, "method": "tools/call", "params": params}
        return json.dumps(request)

    def test_bad_messages_get_errors_and_the_server_goes_on(self):
        lines = [
            "not json",
            "[" * 100000,
            "[]",
            '{"jsonrpc": "2.0", "id": 1, "method": "resources/list"}',
            '{"jsonrpc": "2.0", "method": "notifications/cancelled", "params": 3}',
            self.call(2, {}, name="shell"),
            self.call(3, {"source": 1}),
            self.call(4, {"source": "1", "timeout": "soon"}),
            self.call("last", {"source": "1", "session": None}),
        ]
        result = self.leat("mcp", stdin="\r\n".join(lines))
        replies = [json.loads(line) for line in result.stdout.splitlines()]
        summary = [
            (each["id"], each["error"]["code"] if "error" in each else each["result"]["isError"])
            for each in replies
        ]
        errors = [(None, -32700), (None, -32700), (None, -32600), (1, -32601), (2, -32602)]
        self.assertEqual(summary, errors + [(3, True), (4, True), ("last", False)])
        self.assertEqual(result.returncode, 0)

    def test_a_busy_server_answers_and_leaves_nothing_behind(self):
        server = self.start(LEAT, "mcp")
        server.stdin.write(self.call(1, {"source": LONG_RUN}) + "\n")
        server.stdin.write('{"jsonrpc": "2.0", "id": 2, "method": "ping"}\n')
        server.stdin.flush()
        self.assertEqual(json.loads(server.stdout.readline())["id"], 2)
        wait_until((self.folder / "pids").exists, "the run to start")
        server.terminate()
        self.assertEqual(server.wait(TIME_LIMIT_SECONDS), -signal.SIGTERM)
        self.assert_long_run_ends()
        self.assertEqual(list(Path(self.environment["TMPDIR"]).iterdir()), [])


if __name__ == "__main__":
    unittest.main()
