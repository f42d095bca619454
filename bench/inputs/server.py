"""Writes COUNT lines of a server's log: server.py log COUNT"""

import sys
from random import Random

LEVELS = ["INFO"] * 6 + ["DEBUG", "DEBUG", "WARN", "ERROR"]
PATHS = ["/", "/login", "/api/orders", "/api/orders/search", "/static/app.js", "/health"]


def main(count: int) -> None:
    random = Random(2)
    for number in range(count):
        minutes, seconds = divmod(number // 600, 60)
        sys.stdout.write(
            f"2026-03-01T10:{minutes % 60:02}:{seconds:02}Z {random.choice(LEVELS)} "
            f"10.0.{random.getrandbits(4)}.{random.getrandbits(8)} GET {random.choice(PATHS)} "
            f"took={random.getrandbits(10)}ms\n"
        )


if __name__ == "__main__":
    main(int(sys.argv[2]))
