"""Writes COUNT lines of made-up words, a few common and many rare: prose.py txt COUNT"""

import sys
from itertools import accumulate
from random import Random
from string import ascii_lowercase


def main(count: int) -> None:
    random = Random(3)
    lengths = random.choices(range(2, 11), k=50_000)
    words = ["".join(random.choices(ascii_lowercase, k=length)) for length in lengths]
    weights = list(accumulate(1 / rank for rank in range(1, len(words) + 1)))
    for _ in range(count):
        print(" ".join(random.choices(words, cum_weights=weights, k=10)))


if __name__ == "__main__":
    main(int(sys.argv[2]))
