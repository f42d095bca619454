"""Fills forms at random.

A scope maps each type to the names that have it, and ("loose", type) to the forms that use a weak
binding at that type. Every expression is a single word, so that any can stand inside any other.
"""

import enum
import json
import random
import re

from program_generator.documents import document, spoiled
from program_generator.forms import DATA, FORMS, KEYS, LEAVES, LOOSE, PRELUDE, SESSION_ONLY, TYPES

HOLE = re.compile(r"<([$=+]?)([a-z]+(?: [a-z]+)*)>")
TABLES = [r'"a,b,c\n1,2,3\n4,5,6"', r'"c,a\n7,x\n8"', r'"b,a\n\"9\",1\n2,3,4"']
MODULE_PATH = "module.leat"


class Style(enum.Enum):
    # Each statement settles its own doors, so it means the same as a script and as a session.
    CLOSED = "closed"
    # Statements share weak variables.
    SCRIPT = "script"
    # Units also use one weak binding at different types.
    SESSION = "session"


class Unusable(Exception):
    """The form needs a name that the scope does not have."""


class Generator:
    def __init__(self, seed, style):
        self.random = random.Random(seed)
        self.style = style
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

    def forms_for(self, kind, scope):
        if scope.get(("loose", kind)) and self.random.random() < 0.2:
            return scope["loose", kind]
        if kind not in DATA or self.random.random() < 0.6:
            return FORMS[kind]
        return FORMS["crossing" if self.random.random() < 0.15 else "any"]

    def expression(self, kind, scope, depth):
        while depth > 0 and self.random.random() < 0.85:
            try:
                form = self.random.choice(self.forms_for(kind, scope))
                return self.fill(form, kind, scope, depth - 1)
            except Unusable:
                continue
        if scope.get(kind) and self.random.random() < 0.75:
            return "$" + self.name_of(kind, scope)
        return self.random.choice(LEAVES[kind])

    def quoted_documents(self, kind, count):
        values = [document(self.random, kind) for _ in range(count)]
        if self.random.random() < 0.3:
            values[-1] = spoiled(self.random, values[-1])
        return "'" + " ".join(map(json.dumps, values)) + "'"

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
            if head in ("box", "feed"):
                return self.name_of(head, scope)
            if head in ("key", "index"):
                return self.random.choice(KEYS if head == "key" else ["0", "0", "1", "-1", "3"])
            if head == "csv":
                return self.random.choice(TABLES)
            if head in ("json", "jsonl"):
                count = 1 if head == "json" else self.random.randint(1, 3)
                return self.quoted_documents(kinds.get(rest[0], rest[0]), count)
            inner = scope
            for name, its_kind in (made[letter] for letter in rest):
                inner = with_name(inner, name, its_kind)
            return self.expression(kinds.get(head, head), inner, depth)

        return HOLE.sub(fill_hole, form)

    def loose_binding(self):
        """Gives its statement, the form that uses it, and the type that its data is made for."""
        choices = LOOSE + (SESSION_ONLY if self.style is Style.SESSION else [])
        definition, use = self.random.choice(choices)
        name, kind = self.new_name(), self.random.choice(DATA)
        # A weak parameter has one type in a unit, so every use passes the same.
        use = use.replace("NAME", name).replace("<data>", f"<{self.random.choice([kind, *DATA])}>")
        return f"let {name} = {self.fill(definition, kind, {}, 0)}", use, kind

    def with_loose(self, scope, uses):
        """Within one unit a weak variable has one type."""
        for use, kind in uses:
            if self.style is Style.SESSION and self.random.random() < 0.2:
                kind = self.random.choice(DATA)
            scope = with_name(scope, use, ("loose", kind))
        return scope

    def statement(self, name, kind, scope):
        """Binds the name, and prints its type and its value. A failure is only shown."""
        value = self.expression(kind, scope, self.random.randint(2, 5))
        leaf = LEAVES[kind][0]
        # A session may refuse a unit's inputs, and then the unit binds nothing.
        lines = [f"let {name} = {leaf}"] if self.style is Style.SESSION else []
        tried = f"try {{ {value} }} {{ |e| warn $e[message]; {leaf} }}"
        # A fallback leaves a record open, and the `else` closes it.
        lines.append(f"let {name} = if true {{ {tried} }} else {{ {leaf} }}")
        if kind == "function":
            return [*lines, f"echo int !{{{name} 2}} ? warn failed"]
        return [*lines, f"echo {kind} !{{to-json ${name}}}"]

    def program(self, statements=30):
        """Each line is a statement. The file at MODULE_PATH must hold MODULE."""
        lines = [*PRELUDE, f"let module = '{MODULE_PATH}'"]
        scope, uses = {}, []
        for _ in range(statements):
            if self.style is not Style.CLOSED and self.random.random() < 0.4:
                definition, *use = self.loose_binding()
                lines.append(definition)
                uses.append(use)
            name, kind = self.new_name(), self.random.choice(TYPES)
            lines += self.statement(name, kind, self.with_loose(scope, uses))
            scope = with_name(scope, name, kind)
        return "\n".join(lines) + "\n"


def with_name(scope, name, kind):
    return scope | {kind: [*scope.get(kind, []), name]}
