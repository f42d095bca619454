"""Runs a script in a folder: as a file, in the agent host, or from a key at the prompt."""

import json
import os
import subprocess
import sys
from pathlib import Path

from prompt import Prompt


def run_as_file(program: str, source: str, folder: Path) -> None:
    (folder / "jobs").write_text(source)
    environment = os.environ | {"TMPDIR": str(folder)}
    subprocess.run([program, "jobs"], cwd=folder, env=environment, check=True)


def run_in_agent_host(leat: str, source: str, folder: Path) -> None:
    client = {"name": "probe", "version": "1"}
    calls = {
        "initialize": {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": client},
        "tools/call": {"name": "run", "arguments": {"source": source}},
    }
    pipe = subprocess.PIPE
    with subprocess.Popen([leat, "mcp"], cwd=folder, stdin=pipe, stdout=pipe, text=True) as server:
        assert server.stdin and server.stdout
        for method, parameters in calls.items():
            request = {"jsonrpc": "2.0", "id": method, "method": method, "params": parameters}
            print(json.dumps(request), file=server.stdin, flush=True)
            result = json.loads(server.stdout.readline())["result"]
    if result["isError"]:
        sys.exit(result["content"][0]["text"])


def run_from_key(leat: str, source: str, folder: Path) -> None:
    (folder / "jobs").write_text(f"bind-key ctrl-g {{\n{source}\necho timed\n}}")
    prompt = Prompt(leat, str(folder))
    prompt.type("let _ = use 'jobs'; upper bound\r")
    prompt.read_until(b"BOUND")
    prompt.type("\x07")
    prompt.read_until(b"timed")
    prompt.close()


HOSTS = {"script": run_as_file, "mcp": run_in_agent_host, "prompt": run_from_key}
