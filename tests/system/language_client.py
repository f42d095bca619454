"""A small client of the Language Server Protocol, for tests that talk to `leat lsp`."""

import json
import signal

from support import LEAT, TIME_LIMIT_SECONDS, LeatTest


def frame(message):
    body = json.dumps({"jsonrpc": "2.0"} | message, ensure_ascii=False).encode()
    return b"Content-Length: %d\r\n\r\n%s" % (len(body), body)


def position(text, offset):
    lines = text[:offset].split("\n")
    return {"line": len(lines) - 1, "character": len(lines[-1].encode("utf-16-le")) // 2}


def offset_of(text, place):
    lines = text.split("\n")
    before = lines[place["line"]].encode("utf-16-le")[: 2 * place["character"]]
    return sum(len(line) + 1 for line in lines[: place["line"]]) + len(before.decode("utf-16-le"))


def covered(text, span):
    return text[offset_of(text, span["start"]):offset_of(text, span["end"])]


def edited(text, edits):
    for edit in sorted(edits, key=lambda edit: -offset_of(text, edit["range"]["start"])):
        start, end = (offset_of(text, edit["range"][side]) for side in ("start", "end"))
        text = text[:start] + edit["newText"] + text[end:]
    return text


class Declined(Exception):
    """The server answered a request with an error."""


class ServerTest(LeatTest):
    """Each test has an initialised server. In a text given to `open`, `‸` marks the cursor."""

    def setUp(self):
        super().setUp()
        signal.alarm(int(TIME_LIMIT_SECONDS))
        self.addCleanup(signal.alarm, 0)
        self.server = self.start(LEAT, "lsp", text=False, stderr=None)
        self.texts, self.published, self.count = {}, {}, 0
        self.offered = self.request("initialize", rootUri=self.folder.as_uri())["capabilities"]
        self.notify("initialized")

    def tearDown(self):
        self.request("shutdown")
        self.notify("exit")
        self.assertEqual(self.server.wait(), 0)

    def send(self, data):
        self.server.stdin.write(data)
        self.server.stdin.flush()

    def notify(self, method, **parameters):
        self.send(frame({"method": method, "params": parameters}))

    def receive(self):
        length = int(self.server.stdout.readline().removeprefix(b"Content-Length: "))
        message = json.loads(self.server.stdout.read(length + 2))
        if message.get("method") == "textDocument/publishDiagnostics":
            self.published[message["params"]["uri"]] = message["params"]
        return message

    def request(self, method, **parameters):
        self.count += 1
        self.send(frame({"id": self.count, "method": method, "params": parameters}))
        while (message := self.receive()).get("id") != self.count:
            pass
        if "error" in message:
            raise Declined(message["error"]["code"], message["error"]["message"])
        return message["result"]

    def uri(self, name):
        return (self.folder / name).as_uri()

    def open(self, marked, name="main.leat"):
        text = marked.replace("‸", "")
        self.texts[self.uri(name)] = text
        self.cursor = position(text, max(marked.find("‸"), 0))
        self.document = {"uri": self.uri(name)}
        details = {"languageId": "leat", "version": 1, "text": text}
        self.notify("textDocument/didOpen", textDocument=self.document | details)
        return text

    def change(self, *changes, version=2):
        document = self.document | {"version": version}
        self.notify("textDocument/didChange", textDocument=document, contentChanges=changes)

    def ask(self, method, **parameters):
        """Asks about the document that was opened last, at its cursor."""
        defaults = {"textDocument": self.document, "position": self.cursor}
        return self.request(f"textDocument/{method}", **(defaults | parameters))

    def diagnostics(self, name="main.leat"):
        self.ask("hover")
        return self.published[self.uri(name)]["diagnostics"]
