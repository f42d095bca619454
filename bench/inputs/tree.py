"""Writes a lopsided tree of COUNT nodes, dozens of levels deep: tree.py json COUNT"""

import json
import sys
from random import Random
from typing import Any


def make_tree(count: int, random: Random) -> dict[str, Any]:
    left = random.randrange(count)
    children = [make_tree(size, random) for size in (left, count - 1 - left) if size]
    return {"name": f"node-{count}", "size": random.getrandbits(12), "children": children}


if __name__ == "__main__":
    print(json.dumps(make_tree(int(sys.argv[2]), Random(5))))
