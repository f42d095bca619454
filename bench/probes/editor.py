"""Times an edit in a 10,000-line file, up to fresh diagnostics and a hover: editor.py LEAT SCALE"""

import json
import statistics
import subprocess
import sys
import time
from pathlib import Path
from typing import Any

URI = "file:///edited.leat"
WARM_UP = 100


class Editor:
    def __init__(self, leat: str) -> None:
        self.server = subprocess.Popen([leat, "lsp"], stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        self.checked_version = 0

    def send(self, method: str, parameters: dict[str, Any], **more: int) -> None:
        assert self.server.stdin
        body = json.dumps({"jsonrpc": "2.0", "method": method, "params": parameters, **more})
        self.server.stdin.write(f"Content-Length: {len(body)}\r\n\r\n{body}".encode())
        self.server.stdin.flush()

    def request(self, method: str, parameters: dict[str, Any]) -> Any:
        assert self.server.stdout
        self.send(method, parameters, id=1)
        while True:
            length = int(self.server.stdout.readline().split()[1])
            message = json.loads(self.server.stdout.read(length + 2))
            if "id" in message:
                return message["result"]
            assert message["params"]["diagnostics"] == [], message
            self.checked_version = message["params"]["version"]

    def megabytes(self) -> float:
        status = Path(f"/proc/{self.server.pid}/status").read_text()
        return int(status.partition("VmRSS:")[2].split()[0]) / 1024


def edit_and_hover(editor: Editor, line: int, version: int) -> float:
    """Gives a function's last line a numeral that it never had, so that no cache knows it."""
    span = {"start": {"line": line, "character": 0}, "end": {"line": line + 1, "character": 0}}
    text = f"  if $[base > {version}] {{ $[base + bonus] }} else {{ $[base * 2] }}\n"
    started = time.perf_counter()
    editor.send(
        "textDocument/didChange",
        {
            "textDocument": {"uri": URI, "version": version},
            "contentChanges": [{"range": span, "text": text}],
        },
    )
    hover = editor.request(
        "textDocument/hover",
        {"textDocument": {"uri": URI}, "position": {"line": line, "character": 8}},
    )
    seconds = time.perf_counter() - started
    assert editor.checked_version == version and "base : Int" in hover["contents"]["value"]
    return seconds


def main(leat: str, scale: float) -> None:
    generator = Path(__file__).parent.parent / "inputs/program.py"
    text = subprocess.check_output([sys.executable, generator, "leat", "10000"], text=True)
    lines = [number for number, line in enumerate(text.splitlines()) if line.startswith("  if ")]
    editor = Editor(leat)
    editor.request("initialize", {"capabilities": {}})
    editor.send("textDocument/didOpen", {"textDocument": {"uri": URI, "version": 0, "text": text}})

    edits = max(2 * WARM_UP, int(10_000 * scale))
    seconds = []
    early_megabytes = 0.0
    for version in range(1, edits + 1):
        seconds.append(edit_and_hover(editor, lines[version * 37 % len(lines)], version))
        if version == WARM_UP:
            early_megabytes = editor.megabytes()
    print(f"Edit to diagnostics and hover, median\t{statistics.median(seconds) * 1000:.1f} ms")
    print(f"Language server's memory after {WARM_UP} edits\t{early_megabytes:.1f} MB")
    print(f"Language server's memory after {edits:,} edits\t{editor.megabytes():.1f} MB")
    editor.request("shutdown", {})
    editor.send("exit", {})
    editor.server.wait()


if __name__ == "__main__":
    main(sys.argv[1], float(sys.argv[2]))
