"""Writes random, well-typed leat programs that always end.

Run it as `program_generator.py SEED` to see one. A scope maps each type to the names that have it.
Every expression is a single word, so that any can stand inside any other.
"""

import random
import re
import sys

DATA = ["int", "float", "bool", "text", "list", "map", "record", "records", "variant"]
TYPES = [*DATA, "function"]
KEYS = ["a", "b", "c", "a-key-too-long-to-be-inline"]
FIELDS = {"n": "int", "xs": "list", "m": "map", "s": "text"}
EFFECT = "effect Box { get : Int -> Int, put : Int -> [Int] -> Int, ctl stop : Int -> Int }"

LEAVES = {
    "int": ["0", "1", "2", "-1", "7", "-13", "1000003", "4611686018427387904"],
    "float": ["0.0", "0.5", "-2.25", "3.0"],
    "bool": ["true", "false"],
    "text": ["''", "'a'", "'b'", "'fifteen bytes..'", "'a text that is kept on the heap'"],
    "list": ["[3]", "[1, 2, 3]", "[5, 0, -4, 5, 9]", "!{range 0 0}"],
    "map": ['["a": 1]', '["b": 2, "a": 0, "c": 5]'],
    "record": [
        "[n: 1, xs: [4], m: [\"a\": 1], s: 'x']",
        "[s: '', m: [\"c\": 3], xs: [1, 2], n: 0]",
    ],
    "records": ["[[n: 2, xs: [7], m: [\"b\": 1], s: 'y']]"],
    "variant": ["!{ `one 1 }", "!{ `many [2, 3] }"],
    "function": ["{ |x| $[x + 1] }"],
}

# In a form, `<type>` is any expression and `<$type>` a name; `<same>` has the form's own type, and
# `<data>` one type throughout. `<=x type>` makes and writes a name (`<+x type>` only makes it),
# which `<x>` repeats, and which later holes may use if they say so: `<int x y>`.
FORMS = {
    "int": [
        *(f"$[<int> {operator} <int>]" for operator in ["+", "-", "*", "//", "%"]),
        "$[0 - <int>]",
        "$[-<$int>]",
        "$[<$list>[<index>] ?? <int>]",
        "$[<$map>[<key>] ?? <int>]",
        "$[<$map>[<$text>] ?? <int>]",
        "$[<$record>[m][<key>] ?? <int>]",
        "<$list>[<index>]",
        "<$map>[<key>]",
        "<$record>[n]",
        "!{length <list>}",
        "!{sum <list>}",
        "!{ <$function> <int> }",
        "!{ <box>.get(<int>) }",
        "!{ <box>.put <int> <list> }",
        "!{ <box>.stop(<int>) }",
        "!{ handle { <+h box><int h> } with (Box init <list>) as <h> {"
        " get(<=i int>) => { $[<int i> + length(param)] },"
        " put(<=j int>, <=k list>) => { let <=p list> = $[param];"
        " resume <int j k> with [...$<p>, <int j k>] },"
        " stop(<=l int>) => { if <bool l> { resume <int l> } else { <int l> } } } }",
    ],
    "float": [
        *(f"$[<float> {operator} <float>]" for operator in "+-*/"),
        "$[<int> / <int>]",
        "!{float <int>}",
        "!{ <list> | map { |<=x int>| <float x> } | sum }",
    ],
    "bool": [
        *(
            f"$[<{kind}> {operator} <{kind}>]"
            for kind in ["int", "float", "text"]
            for operator in ["<", "<=", ">", ">=", "==", "!="]
        ),
        "$[<data> == <data>]",
        "$[<data> != <data>]",
        "$[<bool> && <bool>]",
        "$[<bool> || <bool>]",
        "$[not <bool>]",
        "!{has <text> <map>}",
    ],
    "text": ['"<$text>.<$int>"', '"<$text>.<$text>.<$float>"', "<$record>[s]", "!{str <data>}"],
    "list": [
        "[<int>, <int>]",
        "[...<$list>, <int>]",
        "[<int>, ...<$list>]",
        "[...<$list>, ...<$list>, <int>]",
        "[...<$record>[xs], <int>]",
        "<$record>[xs]",
        "!{range <index> 4}",
        "!{updated <$list>[<index>] <int>}",
        "!{ <list> | take 5 | map { |<=x int>| <int x> } }",
        "!{ <records> | map { |<=x record>| <int x> } }",
        "!{ <list> | filter { |<=x int>| <bool x> } }",
        "!{ map <function> <list> }",
        "!{values <map>}",
    ],
    "map": [
        "[...<$map>, <$text>: <int>]",
        '[...<$map>, "<key>": <int>, "<key>": <int>]',
        '["<key>": <int>, ...<$map>, ...<$map>]',
        "[...<$record>[m], <$text>: <int>]",
        "<$record>[m]",
        "!{updated <$map>[<key>] <int>}",
        "!{without <text> <map>}",
    ],
    "record": [
        "[n: <int>, xs: <list>, m: <map>, s: <text>]",
        *(f"[...<$record>, {field}: <{kind}>]" for field, kind in FIELDS.items()),
        "!{ let <=r record> = <record>; [...$<r>, m: [...$<r>[m], <$text>: <int r>], n: <int r>] }",
        "!{ let <=r record> = <record>; [...$<r>, xs: [...$<r>[xs], <int r>], s: <text r>] }",
        "!{ let <=r record> = <record>;"
        " [m: [...$<r>[m], \"a\": <int r>], n: <int r>, xs: $<r>[xs], s: $<r>[s]] }",
        "!{ let <=r record> = <record>; updated $<r>[m] [...$<r>[m], <$text>: <int r>] }",
        "!{updated <$record>[xs][<index>] <int>}",
        "<$records>[<index>]",
    ],
    "records": [
        "[<record>, <record>]",
        "[...<$records>, <record>]",
        "!{ <records> | take 3 | map { |<=x record>| <record x> } }",
        "!{ <records> | filter { |<=x record>| <bool x> } }",
    ],
    "variant": ["!{ `one <int> }", "!{ `many <list> }"],
    "function": [
        "{ |<=x int>| <int x> }",
        "!{ let <=f none> = { |<=x list> <=y int>| <int x y> }; <f> <list> }",
    ],
    "any": [
        "!{ if <bool> { <same> } else { <same> } }",
        "!{ let <=x data> = <data>; <same x> }",
        "!{ let <=x same> = <same>; let <=y same> = <same x>; <same x y> }",
        "!{ let <=f function> = <function>; <same f> }",
        "!{ let [<=x int>, ...<=y list>] = <list>; <same x y> }",
        "!{ let [xs: <=x list>, m: <=y map>] = <record>; <same x y> }",
        "!{ warn !{str <data>}; <same> }",
        "!{ try { <same> } { |<=e none>| warn $<e>[message]; <same> } }",
        "!{ if <bool> { die stop } else { <same> } }",
        "!{ case <variant> [`one: { |<=x int>| <same x> }, `many: { |<=y list>| <same y> }] }",
        "!{ case <int> [0: { <same> }, 1: { <same> }, _: { <same> }] }",
        "!{ <list> | take 3 | fold { |<=a same> <=x int>| <same a x> } <same> }",
        "!{ range 0 3 | fold { |<=a same> <=x int>| <same a x> } <same> }",
        "!{ for <list> { |<=x int>| warn !{str <data x>} }; <same> }",
        "!{ let <=f none> = { |<=x same> <=y int>| <same x y> }; fold $<f> <same> [1, 2] }",
        "!{ let <=f none> = { |<=x data>| return { |<=y same>| <same x y> } }; <f> <data> <same> }",
        "!{ let <=f none> = { |<=n int> <=a same>| if $[<n> < 1] { <same a> }"
        " else { <f> $[<n> - 1] <same a n> } }; <f> 2 <same> }",
        "!{ let <=f none> = { |<=n int>| if $[<n> < 1] { <same> }"
        " else { let <=a same> = <=g none> $[<n> - 1]; <same a n> } };"
        " let <g> = { |<=m int>| <f> $<m> }; <f> 2 }",
        "!{ guard { <same> } { warn !{str <int>} } }",
        "!{ await !{ spawn { <same> } } }",
    ],
    "plain": [
        "!{ let <=x same> = admit <same>; <same x> }",
        "!{ from-json << !{to-json <same>} }",
        "!{ via [] { <same> } }",
    ],
}
HOLE = re.compile(r"<([$=+]?)([a-z]+(?: [a-z]+)*)>")


class Unusable(Exception):
    """The form needs a name that the scope does not have."""


class Generator:
    def __init__(self, seed):
        self.random = random.Random(seed)
        self.count = 0

    def new_name(self):
        self.count += 1
        return f"v{self.count}"

    def name_of(self, kind, scope):
        """Prefers the newest names, whose last uses are near."""
        names = scope.get(kind)
        if not names:
            raise Unusable
        return names[-1] if self.random.random() < 0.6 else self.random.choice(names)

    def expression(self, kind, scope, depth):
        while depth > 0 and self.random.random() < 0.85:
            forms = FORMS[kind]
            if kind in DATA and self.random.random() < 0.4:
                is_plain = kind != "variant" and self.random.random() < 0.08
                forms = FORMS["plain" if is_plain else "any"]
            try:
                return self.fill(self.random.choice(forms), kind, scope, depth - 1)
            except Unusable:
                continue
        if scope.get(kind) and self.random.random() < 0.75:
            return "$" + self.name_of(kind, scope)
        return self.random.choice(LEAVES[kind])

    def fill(self, form, kind, scope, depth):
        kinds = {"same": kind, "data": self.random.choice(DATA)}
        made = {}

        def fill_hole(hole):
            mark, (head, *rest) = hole[1], hole[2].split()
            if mark in ("=", "+"):
                made[head] = (self.new_name(), kinds.get(rest[0], rest[0]))
                return made[head][0] if mark == "=" else ""
            if mark == "$":
                return "$" + self.name_of(head, scope)
            if head in made:
                return made[head][0]
            if head == "box":
                return self.name_of(head, scope)
            if head in ("key", "index"):
                return self.random.choice(KEYS if head == "key" else ["0", "0", "1", "-1", "3"])
            inner = scope
            for name, its_kind in (made[letter] for letter in rest):
                inner = with_name(inner, name, its_kind)
            return self.expression(kinds.get(head, head), inner, depth)

        return HOLE.sub(fill_hole, form)

    def program(self, statements=30):
        """Each line is a statement. A failure is shown, and the program goes on."""
        lines = [EFFECT]
        scope = {}
        for _ in range(statements):
            kind = self.random.choice(TYPES)
            value = self.expression(kind, scope, self.random.randint(2, 5))
            name = self.new_name()
            fallback = f"{{ |e| warn $e[message]; {LEAVES[kind][0]} }}"
            lines.append(f"let {name} = try {{ {value} }} {fallback}")
            lines.append(f"echo !{{{name} 2}}" if kind == "function" else f"echo ${name}")
            if kind == "function":
                lines[-1] += " ? echo failed"
            scope = with_name(scope, name, kind)
        return "\n".join(lines) + "\n"


def with_name(scope, name, kind):
    return scope | {kind: [*scope.get(kind, []), name]}


if __name__ == "__main__":
    print(Generator(int(sys.argv[1])).program(), end="")
