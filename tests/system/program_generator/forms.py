"""The pieces that random programs are made of."""

DATA = ["int", "float", "bool", "text", "list", "map", "record", "records", "variant"]
TYPES = [*DATA, "function"]
KEYS = ["a", "b", "c", "a-key-too-long-to-be-inline"]
FIELDS = {"n": "int", "xs": "list", "m": "map", "s": "text"}

PRELUDE = [
    "effect Box { get : Int -> Int, put : Int -> [Int] -> Int, ctl stop : Int -> Int }",
    "effect Feed { row : Unit -> [n: Int, ...], note : [n?: Int, ...] -> Int }",
    "let twice = { |f x| f !{f $x} }",
    "let larger = { |a b| if $[a < b] { $b } else { $a } }",
    "let square = { |x| $[x * x] }",
    "let total = { |f xs| map $f $xs | sum }",
    "let n-of = { |r| $r[n] }",
    "let ask-box = { |box n| box.get $n }",
]
MODULE = """
let one = 1
let same = { |x| $x }
let next = { |n| $[n + 1] }
let first-of = { |xs| $xs[0] }
let total = { |xs| sum $xs }
"""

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
    "variant": ["!{ if true { `one 1 } else { `many [1] } }", "!{ `many [2, 3] }"],
    "function": ["{ |x| $[x + 1] }"],
}

# In a form, `<type>` is any expression and `<$type>` a name; `<same>` has the form's own type, and
# `<data>` one type throughout. `<=x type>` makes and writes a name (`<+x type>` only makes it),
# which `<x>` repeats, and which later holes may use if they say so: `<int x y>`.
# `<json type>` is a quoted document and `<jsonl type>` several, which may not fit the type.
# `<csv>` is a quoted table.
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
        "!{ask-box $<box> <int>}",
        "!{ let <=f none> = <box>.put <int>; <f> <list> }",
        "!{ let <=r none> = <feed>.row(); $<r>[n] }",
        "!{ let <=r none> = <feed>.row(); $<r>[more] ?? <int> }",
        "!{ <feed>.note [n: <int>, more: <data>] }",
        "!{ <feed>.note <record> }",
        "!{square <int>}",
        "!{total <function> <list>}",
        "!{larger <int> <int>}",
        "!{n-of <record>}",
        "!{n-of <map>}",
        "!{ let <=d none> = from-json << <json record>; $<d>[m][<key>] ?? <int> }",
        "!{ let <=d none> = from-json << <json record>; $[($<d>[n] ?? 0) + length($<d>[xs])] }",
        "!{ fold-csv { |<=a int> <=r none>| $[<a> + int($<r>[<key>] ?? '3')] } <int> << <csv> }",
        "!{ fold-csv { |<=a int> <=r none>| $[<a> + length(<r>) + length($<r>[a])] } 0 << <csv> }",
        "!{ from-json-at [xs, '0'] << <json record> }",
        "!{ fold-jsonl { |<=a int> <=d none>| $[<a> + $<d>[n]] } <int> << <jsonl record> }",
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
        "!{square <float>}",
        "!{total { |<=x int>| <float x> } <list>}",
        "!{ let <=f none> = { |xs| total $square $xs }; <list> | map $float | <f> }",
        "!{larger <float> <float>}",
        "!{ from-json << <json list> | map $float | sum }",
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
        "!{ <list> | any { |<=x int>| <bool x> } }",
        "!{ let <=r none> = range <index> 3; $<r> | all { |<=x int>| <bool x> } }",
        "!{ <records> | all { |<=x record>| <bool x> } }",
        "!{ let <=f none> = { |<=x int>| <bool x> }; any $<f> <list> }",
        "!{ let <=d none> = from-json << <json data>; $[<d> > 1] }",
        "!{ let <=d none> = from-json << <json list>; $[$<d>[0] < $<d>[-1]] }",
    ],
    "text": [
        '"<$text>.<$int>"',
        '"<$text>.<$text>.<$float>"',
        "<$record>[s]",
        "!{str <data>}",
        "!{larger <text> <text>}",
        "!{ from-json << <json list> | sort-list | str }",
        "!{ from-json << <json list> | map $square | str }",
        "!{ let <=d none> = from-json << <json record>; str [...$<d>, n: <int>] }",
        "!{ let <=d none> = from-json << <json record>; str [n: 1, s: '', ...$<d>] }",
        "!{ let <=d none> = from-json << <json record>; str !{updated $<d>[xs][0] <int>} }",
        "!{ via [] { echo <data>; from-json << <json data> | to-json } | from-line }",
        "!{ to-json <data> | via [] { from-json | to-json } | from-line }",
    ],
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
        "!{ <records> | map { |<=x none>| str $<x> } | map { |<=y none>| length $<y> } }",
        "!{ <list> | take 5 | sort-list-by { |<=x int>| <int x> } }",
        "!{ <list> | take 3 | flat-map { |<=x int>| <list x> } }",
        "!{ from-jsonl << <jsonl int> }",
        "!{ from-jsonl << <jsonl record> | map $n-of }",
        "!{ <list> | take 3 | par 2 { |<=x int>| $[<x> // 2] } }",
    ],
    "map": [
        "[...<$map>, <$text>: <int>]",
        '[...<$map>, "<key>": <int>, "<key>": <int>]',
        '["<key>": <int>, ...<$map>, ...<$map>]',
        "[...<$record>[m], <$text>: <int>]",
        "<$record>[m]",
        "!{updated <$map>[<key>] <int>}",
        "!{without <text> <map>}",
        "!{ <list> | take 5 | count-by <function> }",
        "!{ <records> | take 3 | group-by { |<=x record>| <text x> } | map-values $length }",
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
        "!{ let <=r none> = [in: <record>]; !{updated $<r>[in] [...$<r>[in], n: <int>]}[in] }",
        "<$records>[<index>]",
    ],
    "records": [
        "[<record>, <record>]",
        "!{ from-jsonl << <jsonl record> }",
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
        "!{ case !{first { |<=x record>| <bool x> } <records>}"
        " [`some: { |<=y record>| <same y> }, `none: { <same> }] }",
        "!{ loop { |[n: <=n int>, v: <=a same>]| if $[<n> < 2]"
        " { `next [n: $[<n> + 1], v: <same a n>] } else { `done <same a> } } [n: 0, v: <same>] }",
        "!{ loop { |<=n int>| case $<n> [0: { try { let _ = <int n>; `next 1 } { `done <same> } },"
        " 1: { let <=s none> = [a: `next 2]; $<s>[a] ?? `next 2 }, _: { `done <same n> }] } 0 }",
        "!{ let <=f none> = { |<=n int>| if $[<n> < 2] { `next 2 } else { `done <same n> } };"
        " loop $<f> 0 }",
        "!{ case !{ [<same>, <same>] | first { |<=x same>| <bool x> } }"
        " [`some: { |<=y same>| <same y> }, `none: { |_| <same> }] }",
        "!{ loop { |<=a same>| try { `done <same a> } { |_| `done <same a> } } <same> }",
        "!{twice { |<=x same>| <same x> } <same>}",
        "!{ handle { <+h box><same h> } with (Box init <same>) as <h> {"
        " get(<=i int>) => { let <=p same> = $[param]; resume $<i> with <same p i> },"
        " put(<=j int>, _) => <j>,"
        " stop(<=l int>) => { let <=q same> = $[param]; <same l q> } } }",
        "!{ handle { <+h feed><same h> } with Feed as <h> {"
        " row() => { [n: <int>, more: <data>] },"
        " note(<=r none>) => { $[($<r>[n] ?? 0) + ($<r>[more] ?? 1)] } } }",
    ],
    "crossing": [
        "!{ let <=x same> = admit <same>; <same x> }",
        "!{ admit <data> }",
        "!{ try { admit <data> } { |_| <same> } }",
        "!{ from-json << !{to-json <same>} }",
        "!{ from-json << <json same> }",
        "!{ from-yaml << <json same> }",
        "!{ let <=x same> = from-json << <json same>; <same x> }",
        "!{ each-jsonl { |<=x same>| warn !{str <same x>} } << <jsonl same>; <same> }",
        "!{ each-csv { |<=r none>| let <=x text> = $<r>[<key>]; warn <text x> } << <csv>; <same> }",
        "!{ via [] { <same> } }",
        "!{ let <=f none> = { |<=x data>| <same x> }; via [] { <f> <data> } }",
    ],
}

# Top-level bindings whose types stay weak, each with the form that later statements use it by.
LOOSE = [
    ("{ from-json << <json same> }", "!{NAME}"),
    ("{ |x| admit $x }", "!{NAME <data>}"),
    ("{ |f| f !{from-json << <json same>} }", "!{NAME { |<=x same>| <same x> }}"),
    ("[held: { from-json << <json same> }, n: 1]", "!{ let <=f none> = $NAME[held]; !$<f> }"),
    ("{ use $module }", "!{ let <=m none> = NAME; <m>.same <data> }"),
    ("{ use $module }", "!{ let <=m none> = NAME; <m>.next <same> }"),
    ("{ use $module }", "!{ let <=m none> = NAME; <m>.first-of [<same>] }"),
    ("{ use $module }", "!{ let <=m none> = NAME; <m>.total !{take <index> [<same>]} }"),
]

# These are admitted as they are bound, and a session admits them again for each unit.
SESSION_ONLY = [
    ("from-json << <json same>", "$NAME"),
    ("from-jsonl << <jsonl same>", "$NAME[0]"),
    ("admit [held: <same>]", "$NAME[held]"),
    ("spawn { from-json << <json same> }", "!{await $NAME}"),
    ("use $module", "!{NAME.same <data>}"),
    ("use $module", "!{NAME.next <data>}"),
    ("use $module", "$NAME[one]"),
]
