"""The `.cases` format: many tiny programs a file, each with what it should do.

A case starts with `=== name`. The lines under it are the script, saved as t.leat in an empty
folder. These sections may follow:

  --- file PATH    another file for that folder
  --- shell        bash lines to run in place of `leat t.leat`, with leat on PATH
  --- needs WHAT   bash lines; unless they succeed, the case is skipped for want of WHAT.
                   Without lines, WHAT is a program or `Landlock`.
  --- stdout       the exact output (default: none)
  --- stderr       the exact standard error (default: none)
  --- stderr has   fragments that standard error must hold, one a line
  --- status N     the exit status (default: 0)

Blank lines at the end of a section only separate it from the next.
"""

import re
from dataclasses import dataclass, field
from pathlib import Path

SECTION = re.compile(r"--- (file .+|shell|needs .+|stdout|stderr|stderr has|status \d+) *")


@dataclass
class Case:
    name: str
    place: str
    script: str = ""
    sections: dict[str, str] = field(default_factory=dict)

    def titled(self, word: str) -> dict[str, str]:
        """The sections headed `WORD REST`, by REST."""
        prefix = word + " "
        return {
            title.removeprefix(prefix): text
            for title, text in self.sections.items()
            if title.startswith(prefix)
        }

    @property
    def status(self) -> int:
        return int(next(iter(self.titled("status")), 0))

    def __str__(self) -> str:
        parts = [f"=== {self.name}\n{self.script}"]
        parts += [f"--- {title}\n{text}" for title, text in self.sections.items()]
        return "".join(parts)


@dataclass
class CaseFile:
    path: Path
    preamble: str
    cases: list[Case]

    def save(self) -> None:
        parts = [self.preamble] if self.preamble else []
        self.path.write_bytes("\n".join(parts + [str(case) for case in self.cases]).encode())


def as_section(text: str) -> str:
    text = text.rstrip("\n")
    return text + "\n" if text else ""


def fits_a_section(text: str) -> bool:
    """Whether reading the text back from a section would give the same text."""
    return as_section(text) == text and not any(
        line.startswith("=== ") or SECTION.fullmatch(line) for line in text.split("\n")
    )


def load(path: Path) -> CaseFile:
    preamble = ""
    cases: list[Case] = []
    title = None
    for number, line in enumerate(path.read_bytes().decode().split("\n"), start=1):
        if line.startswith("=== "):
            cases.append(Case(line[4:], f"{path}:{number}"))
            title = None
        elif not cases:
            preamble += line + "\n"
        elif heading := SECTION.fullmatch(line):
            title = heading[1].rstrip()
            if title in cases[-1].sections:
                raise SystemExit(f"{path}:{number}: a second `--- {title}` in one case")
            cases[-1].sections[title] = ""
        elif title is None:
            cases[-1].script += line + "\n"
        else:
            cases[-1].sections[title] += line + "\n"
    for case in cases:
        case.script = as_section(case.script)
        case.sections = {title: as_section(text) for title, text in case.sections.items()}
    return CaseFile(path, as_section(preamble), cases)
