"""Writes COUNT records of 200 numbers each: sensors.py jsonl COUNT"""

import json
import sys
from random import Random


def main(count: int) -> None:
    random = Random(4)
    names = [f"sensor_{index}" for index in range(200)]
    for _ in range(count):
        print(json.dumps({name: random.getrandbits(16) for name in names}))


if __name__ == "__main__":
    main(int(sys.argv[2]))
