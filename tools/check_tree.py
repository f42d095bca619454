#!/usr/bin/env python3
"""Checks that each layer includes only those that it links, and that each error code is tested."""

import re
import sys
from collections.abc import Iterator
from pathlib import Path

REPOSITORY = Path(__file__).resolve().parent.parent
SOURCES = sorted(REPOSITORY.glob("src/*/**/*.[ch]pp"))
EXPECTATION = re.compile(r"^--- std(?:out|err).*?(?=^--- |^=== |\Z)", re.MULTILINE | re.DOTALL)


def visible_layers() -> dict[str, set[str]]:
    visible: dict[str, set[str]] = {}
    build = (REPOSITORY / "CMakeLists.txt").read_text()
    for words in re.findall(r"^leat_layer\((.*)\)", build, re.MULTILINE):
        layer, *lower = words.split()
        visible[layer] = {layer}.union(*(visible[name] for name in lower))
    return visible


def layering_faults() -> Iterator[str]:
    visible = visible_layers()
    for path in SOURCES:
        place = path.relative_to(REPOSITORY)
        layer = place.parts[1]
        for header in re.findall(r'^#include "(.*)"', path.read_text(), re.MULTILINE):
            if header.partition("/")[0] not in visible.get(layer, set()):
                yield f'{place}: the layer `{layer}` may not include "{header}"'


def untested_codes() -> Iterator[str]:
    defined = {code for path in SOURCES for code in re.findall(r'"([RST]\d{4})"', path.read_text())}
    expected = "".join(
        section
        for path in REPOSITORY.glob("tests/scripts/**/*.cases")
        for section in EXPECTATION.findall(path.read_text())
    )
    for code in sorted(defined):
        if code not in expected:
            yield f"no script test expects the error {code}"


def main() -> int:
    faults = [*layering_faults(), *untested_codes()]
    for fault in faults:
        print(fault)
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main())
