"""Writes a well-typed script of about COUNT lines: program.py leat COUNT"""

import sys

PART = """\
let score_@this = { |order|
  let base = score_@earlier $order
  let bonus = $order[tags] | filter { |tag| starts-with 'tag-@this' $tag } | length
  if $[base > @this] { $[base + bonus] } else { $[base * 2] }
}
let report_@this = { |path|
  let orders = cat $path | from-jsonl
  let total = $orders | map { |order| score_@this $order } | sum
  echo "part @this of $path: $total" | tr a-z A-Z
}
"""


def main(count: int) -> None:
    print("let score_0 = { |order| $[$order[cents] + 1] }")
    for number in range(1, count // PART.count("\n") + 1):
        print(PART.replace("@this", str(number)).replace("@earlier", str(number // 2)), end="")


if __name__ == "__main__":
    main(int(sys.argv[2]))
