#!/usr/bin/env python3
"""Runs the examples in README.md and docs/, and checks the links between pages.

Each example runs in a fresh folder that holds the page's files so far. A fence's label decides:

  file NAME      a file for later examples; a language may come first, as in `json file a.json`
  leat           a script; `leat NAME.leat` gives it a name, and keeps it as a file
  output, error  straight after a script: its exact standard output and error (default: none).
                 A script without an `error` block must succeed.
  leat check     a script that is only checked
  leat fragment  not a whole script, so not run
  console        `$ command` lines, continued by `> `, and all that they print
"""

import argparse
import os
import re
import shlex
import sys
from dataclasses import dataclass
from itertools import takewhile
from pathlib import Path

import harness
from casefile import Case
from harness import Outcome

FENCE = re.compile(r"^( *)(```+)([^`\n]*)\n(.*?)^\1\2 *$", re.MULTILINE | re.DOTALL)
COMMAND = re.compile(r"^\$ (.*\n(?:> .*\n)*)", re.MULTILINE)
LINK = re.compile(r"\]\((?!\w+:)([^)#\s]+)[^)]*\)")
STREAMS = {"output": "stdout", "error": "stderr"}


@dataclass
class Block:
    label: list[str]
    text: str
    line: int
    indent: str
    span: tuple[int, int]


@dataclass
class Example:
    case: Case
    expectations: dict[str, Block]  # By stream.


def read_blocks(page: str) -> list[Block]:
    return [
        Block(
            label=fence[3].split() or ["text"],
            text=re.sub(f"(?m)^{fence[1]}", "", fence[4]),
            line=page.count("\n", 0, fence.start()) + 1,
            indent=fence[1],
            span=fence.span(4),
        )
        for fence in FENCE.finditer(page)
    ]


def replay(transcript: str) -> str:
    """Bash lines that print each command as it was typed, then run it."""
    lines = ["exec 2>&1\n"]
    for typed in COMMAND.finditer(transcript):
        lines.append(f'status=$?; printf %s {shlex.quote(typed[0])}; (exit "$status")\n')
        lines.append(typed[1].replace("\n> ", "\n"))
    return "".join(lines) + "true\n"


def read_examples(path: Path, page: str) -> list[Example]:
    blocks = read_blocks(page)
    files: dict[str, str] = {}
    examples = []
    for index, block in enumerate(blocks):
        following = takewhile(lambda after: after.label[0] in STREAMS, blocks[index + 1 :])
        expected = {STREAMS[after.label[0]]: after for after in following}
        sections = {}
        match block.label:
            case ["file", name] | [_, "file", name]:
                files[f"file {name}"] = block.text
                continue
            case ["console"]:
                sections["shell"] = replay(block.text)
                expected = {"stdout": block}
            case ["leat"] | ["leat", "check"]:
                sections["file example.leat"] = block.text
                sections["shell"] = " ".join([*block.label, "example.leat"])
            case ["leat", name] if name.endswith(".leat"):
                files[f"file {name}"] = block.text
                sections["shell"] = f"leat {name}"
            case ["leat", *rest] if rest != ["fragment"]:
                raise SystemExit(f"{path}:{block.line}: unknown label `{' '.join(block.label)}`")
            case _:
                continue
        if "stderr" in expected:
            sections["shell"] += "; true"
        elif block.label == ["leat", "check"]:
            # It may warn of programs that this machine lacks.
            sections["stderr has"] = ""
        sections |= {stream: after.text for stream, after in expected.items()}
        case = Case(block.text.partition("\n")[0], f"{path}:{block.line}", "", files | sections)
        examples.append(Example(case, expected))
    return examples


def broken_links(path: Path, page: str) -> list[str]:
    prose = re.sub(r"`[^`\n]*`", "", FENCE.sub("", page))
    return [link for link in LINK.findall(prose) if not (path.parent / link).exists()]


def check_page(path: Path, options: argparse.Namespace, tally: harness.Tally) -> None:
    page = path.read_text()
    for link in broken_links(path, page):
        tally.failed += 1
        print(f"FAIL {path}: the link to {link} leads nowhere")
    examples = [one for one in read_examples(path, page) if options.k in one.case.place]
    outcomes = harness.run_cases([one.case for one in examples], options.leat.resolve(), options.j)
    edits = []
    for example, (case, outcome) in zip(examples, outcomes, strict=True):
        if options.refresh and isinstance(outcome, Outcome):
            for stream, block in example.expectations.items():
                case.sections[stream] = getattr(outcome, stream)
                indented = re.sub("(?m)^(?=.)", block.indent, case.sections[stream])
                edits.append((block.span, indented))
        tally.judge(case, outcome)
    for (start, end), text in sorted(edits, reverse=True):
        page = page[:start] + text + ("\n" if text and text[-1] != "\n" else "") + page[end:]
    if edits:
        path.write_text(page)


def main() -> int:
    options = harness.parse_options(__doc__, selects="PAGE:LINE", can_refresh=True)
    root = Path(os.path.relpath(harness.REPOSITORY))
    tally = harness.Tally()
    for path in options.paths or sorted([*root.glob("*.md"), *root.glob("docs/*.md")]):
        check_page(path, options, tally)
    return tally.close()


if __name__ == "__main__":
    sys.exit(main())
