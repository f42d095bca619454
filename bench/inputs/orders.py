"""Writes COUNT orders as json, jsonl or csv: orders.py FORMAT COUNT"""

import json
import sys
from random import Random
from typing import Any

REGIONS = ["north", "south", "east", "west", "centre", "coast", "islands", "highlands"]
STATUSES = ["paid", "paid", "open", "refunded"]
TAGS = ["gift", "express", "bulk", "fragile", "repeat"]


def make_order(number: int, random: Random) -> dict[str, Any]:
    customer = random.randrange(50_000)
    return {
        "id": number,
        "region": random.choice(REGIONS),
        "status": random.choice(STATUSES),
        "cents": random.randrange(100, 100_000),
        "weight": round(random.uniform(0.1, 40), 2),
        "customer": {"id": customer, "name": f"Customer {customer}", "vip": customer % 7 == 0},
        "tags": TAGS[random.randrange(3) : random.randrange(2, 6)],
    }


def as_csv(order: dict[str, Any]) -> str:
    cells = [order[key] for key in ("id", "region", "status", "cents", "weight")]
    return ",".join(map(str, [*cells, order["customer"]["name"]]))


def main(form: str, count: int) -> None:
    random = Random(1)
    orders = (make_order(number, random) for number in range(count))
    encode = json.JSONEncoder(separators=(",", ":")).encode
    if form == "csv":
        print("id,region,status,cents,weight,customer", *map(as_csv, orders), sep="\n")
    elif form == "jsonl":
        print(*map(encode, orders), sep="\n")
    else:
        print('{"shop":"Example","orders":[', ",\n".join(map(encode, orders)), "]}", sep="\n")


if __name__ == "__main__":
    main(sys.argv[1], int(sys.argv[2]))
