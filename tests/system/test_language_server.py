"""`leat lsp`, by protocol transcripts."""

import random
import unittest

from language_client import Declined, ServerTest, covered, edited, frame, position
from support import LeatTest

EVERYTHING = {"start": {"line": 0, "character": 0}, "end": {"line": 999, "character": 0}}
LIBRARY = "let _scale = 2\n## Twice the number.\nlet double = { |n| $[n * _scale] }\n"
NET = "effect Net { read : Int -> Int, close : Unit -> Unit }\n"
HANDLER = " with Net as net { read(n) => n, close() => () }\n"

# For each statement of a script, the texts that it may be edited to.
STATEMENTS = [
    ["let m = use 'lib.leat'", "let m = [double: { |n| $n }]"],
    ["type T = Int", "type T = String"],
    ["let d = from-json < f", "let d = [n: 1]", "let d = [n: $1]"],
    ["let a = { |x| $[x + 1] }", "let a = { |x| $[x + 2 + 3] }", "let a = { |x| upper $x }",
     "let a = { |x| b $x }", "let a = { |x| $[x + unknown] }", "let a = { |x| $x[ }"],
    ["let n: T = a $d[n]", "let n: T = $late", "let other = 1"],
    ["let b = { |x| let f = { g }; let g = { a $x }; f }", "let b = { |x| m.double $x }"],
    ["let late = { $n }", "let late = { 'text' }"],
    ["echo !{b $n} !{upper !$late} | no-such-program"],
]


class Diagnostics(ServerTest):
    def test_follow_whole_and_ranged_changes(self):
        text = self.open("let colour = 'red'\necho '😀é' $colur\n")
        (problem,) = self.diagnostics()
        self.assertEqual(covered(text, problem["range"]).lstrip("$"), "colur")
        self.change({"range": problem["range"], "text": "$colour"})
        self.assertEqual(self.diagnostics(), [])
        self.change({"text": "echo $1\n"}, version=3)
        self.assertEqual([problem["code"] for problem in self.diagnostics()], ["S0005"])
        self.assertEqual(self.published[self.uri("main.leat")]["version"], 3)

    def test_random_ranged_changes_keep_the_text(self):
        generator = random.Random(8)
        text = self.open("#\n")
        for _ in range(100):
            start, end = sorted(generator.randint(1, len(text)) for _ in range(2))
            piece = "".join(generator.choices(["a", "é", "😀", "\n#"], k=4))
            if "\n" not in text[start - 1:end]:
                span = {"start": position(text, start), "end": position(text, end)}
                self.change({"range": span, "text": piece})
                text = text[:start] + piece + text[end:]
        start = {"line": 0, "character": 0}
        self.change({"range": {"start": start, "end": start}, "text": " "})
        self.assertEqual(self.ask("formatting")[0]["newText"], text.rstrip("\n") + "\n")

    def test_after_any_edits_equal_those_of_a_fresh_document(self):
        generator = random.Random(8)
        self.write("lib.leat", LIBRARY)
        lines = [generator.choice(choices) for choices in STATEMENTS]
        self.open("\n".join(lines))
        for _ in range(80):
            at = generator.randrange(len(lines))
            lines[at] = generator.choice(STATEMENTS[at])
            self.document = {"uri": self.uri("main.leat")}
            self.change({"text": "\n".join(lines)})
            edited_answers = self.diagnostics(), self.ask("inlayHint", range=EVERYTHING)
            self.open("\n".join(lines), "fresh.leat")
            fresh_answers = self.diagnostics("fresh.leat"), self.ask("inlayHint", range=EVERYTHING)
            self.assertEqual(str(edited_answers), str(fresh_answers).replace("fresh.", "main."))
            self.notify("textDocument/didClose", textDocument=self.document)

    def test_cross_imports_and_follow_the_disk_and_unsaved_text(self):
        self.write("my lib.leat", "let n = $[1 + 'a']\n")
        text = self.open("let m = use 'my lib.leat'\necho $[m.n + 1]\n")
        self.assertEqual(covered(text, self.diagnostics()[0]["range"]), "use 'my lib.leat'")
        self.assertEqual(len(self.diagnostics("my lib.leat")), 1)
        self.write("my lib.leat", "let n = 1\n")
        self.assertEqual((self.diagnostics(), self.diagnostics("my lib.leat")), ([], []))
        self.open("let n = 'text'\n", "my lib.leat")
        self.assertEqual(self.diagnostics()[0]["range"]["start"]["line"], 1)
        self.notify("textDocument/didClose", textDocument=self.document)
        self.assertEqual(self.diagnostics(), [])

    def test_warn_of_a_missing_program_and_run_nothing(self):
        self.write("lib.leat", "touch ran\n")
        self.open("let m = use 'lib.leat'\ntouch ran\nno-such-program\n")
        self.assertEqual([problem["severity"] for problem in self.diagnostics()], [2])
        self.assertFalse((self.folder / "ran").exists())

    def test_quick_fix_writes_the_near_name(self):
        for wrong, right in [("$colur", "$colour"), ("$r[prot]", "$r[port]"), ("${r}", "$(r)")]:
            start = "let colour = 'red'\nlet r = [port: 1]\necho '😀' "
            text = self.open(start + wrong)
            (action,) = self.ask("codeAction", range=EVERYTHING, context={"diagnostics": []})
            edits = action["edit"]["changes"][self.document["uri"]]
            self.assertEqual(edited(text, edits), start + right)


class Hover(ServerTest):
    def hover(self, text):
        self.open(text)
        return self.ask("hover")["contents"]["value"]

    def test_shows_type_and_documentation(self):
        self.write("lib.leat", LIBRARY)
        expected = "```leat\ndouble : {Int -> Int}\n```\n\nTwice the number."
        self.assertEqual(self.hover(LIBRARY + "echo '😀😀' !{‸double 2}"), expected)
        self.assertEqual(self.hover("let m = use 'lib.leat'\necho !{m.dou‸ble 2}"), expected)
        self.assertIn("port : Int", self.hover("let r = [port: 1]\necho $r[po‸rt]"))
        self.assertIn("capitals", self.hover("echo !{up‸per a}"))
        handled = NET + "let n = handle net.re‸ad(1)" + HANDLER
        self.assertIn("read : Int -> Int", self.hover(handled))

    def test_shows_what_a_door_admits(self):
        text = self.hover("let d = from-‸json < f\necho $[$d[size] + 1]")
        self.assertRegex(text, r"admits:\s+```leat\n\[size: Int, \.\.\.")

    def test_stays_right_when_asked_often_enough_to_solve_the_doors_afresh(self):
        first = self.hover("let d = from-json < f\necho $‸d[name]\necho $[$d[size] + 1]")
        self.assertIn("size: Int", first)
        for _ in range(300):
            self.assertEqual(self.ask("hover")["contents"]["value"], first)

    def test_works_beside_and_inside_broken_code(self):
        for broken in ["let f = { |x|\n  echo $x[", "echo 'open", "let b = $[1 + 'a']"]:
            self.assertIn("n : Int", self.hover(f"let n = 1\n{broken}\necho $‸n\n"))
        self.assertIn("n : Int", self.hover("let f = {\n  let n = 1\n  echo $1\n  echo $‸n\n}"))

    def test_never_answers_from_old_text(self):
        self.assertIn("Int", self.hover("let ‸n = 1"))
        self.change({"text": "let n = 'a'"})
        self.assertIn("String", self.ask("hover")["contents"]["value"])
        self.change({"range": {"start": "nowhere"}, "text": "x"})
        self.assertIsNone(self.ask("hover"))


class Navigation(ServerTest):
    def rename(self, text, name="fresh", file="main.leat"):
        self.open(text, file)
        changes = self.ask("rename", newName=name)["changes"]
        on_disk = {path.as_uri(): path.read_text() for path in self.folder.rglob("*.leat")}
        return {
            uri.rpartition("/")[2]: edited((on_disk | self.texts)[uri], edits)
            for uri, edits in changes.items()
        }

    def test_definition_and_references_respect_shadowing(self):
        self.open('let n = 1\nlet n = $[n + 1]\necho "$‸n" $(n) n')
        self.assertEqual(self.ask("definition")["range"]["start"], {"line": 1, "character": 4})
        found = self.ask("references", context={"includeDeclaration": False})
        self.assertEqual([place["range"]["start"]["character"] for place in found], [7, 12])

    def test_definition_crosses_files(self):
        self.write("lib.leat", LIBRARY)
        self.open("let m = use 'lib.leat'\necho !{$m[dou‸ble] 1}")
        place = self.ask("definition")
        self.assertEqual(place["uri"], self.uri("lib.leat"))
        self.assertEqual(covered(LIBRARY, place["range"]), "double")
        self.open("let m = use 'li‸b.leat'")
        self.assertEqual(self.ask("definition")["uri"], self.uri("lib.leat"))

    def test_rename_reaches_importers_that_are_not_open(self):
        user = "let m = use '../lib.leat'\nlet [double: f] = $m\necho $[m.double(1)] !{m.double 2}"
        self.write("lib.leat", LIBRARY)
        self.write("deep/user.leat", user)
        self.write("other.leat", "# no use\nlet double = 1\n")
        self.assertEqual(
            self.rename(LIBRARY.replace("double", "dou‸ble"), file="lib.leat"),
            {"lib.leat": LIBRARY.replace("double", "fresh"),
             "user.leat": user.replace("double", "fresh")},
        )

    def test_rename_of_an_operation(self):
        text = NET + "let get = { |h| h.re‸ad 1 }\nlet n = handle get(net)" + HANDLER
        expected = text.replace("‸", "").replace("read", "fresh")
        self.assertEqual(self.rename(text), {"main.leat": expected})

    def test_rename_declines_unless_it_is_sure(self):
        self.write("lib.leat", LIBRARY)
        passed = "let m = use 'lib.leat'\nlet f = { |r| $r[double] 1 }\necho !{f $m} !{m.‸double 1}"
        for text, name, reason in [
            ("let ‸n = 1\necho $n $1", "fresh", "has errors"),
            ("let ‸n = 1\necho $[n + 'a']", "fresh", "has errors"),
            ("let ‸n = 1\nlet m = 2\necho $n $m", "m", "already means"),
            ("let ‸f = { date }\nf\nls", "ls", "already means"),
            ("let ‸n = 1", "two words", "cannot be a name"),
            ("let ‸n = 1", "resume", "cannot be a name"),
            ("echo !{up‸per a}", "fresh", "only bindings"),
            (passed, "fresh", "passed around"),
        ]:
            with self.subTest(text), self.assertRaisesRegex(Declined, reason):
                self.rename(text, name)


class Completion(ServerTest):
    def labels(self, text):
        self.open(text)
        return [item["label"] for item in self.ask("completion")["items"]]

    def test_offers_names_in_scope_nearest_first(self):
        labels = self.labels("let a = 1\nlet f = { |p|\n  echo $‸\n}\nlet later = 2\nlet g = { }")
        self.assertEqual(labels[:4], ["p", "a", "f", "g"])
        self.assertNotIn("later", labels)

    def test_offers_builtins_and_programs_as_commands_only(self):
        self.assertLessEqual({"sort-list", "sort"}, set(self.labels("ls | sor‸")))
        self.assertNotIn("sort", self.labels("echo $sor‸"))
        self.assertEqual(self.labels("echo sor‸") + self.labels("# $sor‸"), [])

    def test_offers_fields_in_half_typed_code(self):
        record = "let r = [host: 'h', port: 80]\n"
        for text in ["echo $r[‸", "echo $r[po‸]", 'echo "at $r[‸', "if $r[‸", "echo $[1 + $r[p‸",
                     "let f = { |x|\n  echo $r[‸\n}", "let f = { |x|\n  echo !{upper $r[‸"]:
            with self.subTest(text):
                self.assertCountEqual(self.labels(record + text + "\necho $r"), ["host", "port"])

    def test_offers_the_fields_that_a_door_is_known_to_need(self):
        self.open("let d = from-json < f\necho $d['a b'] $d[‸")
        (item,) = self.ask("completion")["items"]
        self.assertEqual(item["textEdit"]["newText"], "'a b'")

    def test_offers_members_and_operations(self):
        self.write("lib.leat", LIBRARY)
        self.assertEqual(self.labels("let m = use 'lib.leat'\nm.‸"), ["double"])
        for text in ["handle { net.‸ }" + HANDLER, "let f = { |h| h.‸ }",
                     "handle 1 with Net as net {\n  ‸\n}"]:
            with self.subTest(text):
                self.assertEqual(self.labels(NET + text), ["read", "close"])

    def test_offers_a_modules_effects_and_types(self):
        self.write("lib.leat", NET + "type Port = Int\n")
        start = "let m = use 'lib.leat'\n"
        self.assertEqual(self.labels(start + "handle 1 with m.‸"), ["Net"])
        self.assertEqual(self.labels(start + "handle 1 with m.Net as n { ‸ }"), ["read", "close"])
        self.assertLessEqual({"Port", "Int"}, set(self.labels(start + "let p: ‸")))


class WholeDocument(ServerTest):
    def test_symbols(self):
        self.open(NET + "type Port = Int\nlet [a, b] = [1, 2]\nlet f = { let hidden = 1; $hidden }")
        symbols = self.ask("documentSymbol")
        self.assertEqual([symbol["name"] for symbol in symbols], ["Net", "Port", "a", "b", "f"])
        self.assertEqual([child["name"] for child in symbols[0]["children"]], ["read", "close"])

    def test_inlay_hints(self):
        self.open("let xs = ['a']\nlet n: Int = 1\nfor $xs { |x| echo $x }")
        hints = self.ask("inlayHint", range=EVERYTHING)
        self.assertEqual(
            [(hint["position"]["line"], hint["label"]) for hint in hints],
            [(0, ": [String]"), (2, ": String")],
        )

    def test_semantic_tokens(self):
        text = self.open("let f = { |p| echo '😀\nb' $p } # c")
        names = self.offered["semanticTokensProvider"]["legend"]["tokenTypes"]
        data = self.ask("semanticTokens/full")["data"]
        line, column, tokens = 0, 0, []
        for down, right, length, kind, _ in zip(*[iter(data)] * 5):
            line, column = line + down, right + (0 if down else column)
            span = {"start": {"line": line, "character": column},
                    "end": {"line": line, "character": column + length}}
            tokens.append(f"{covered(text, span)}:{names[kind]}")
        self.assertEqual(
            " ".join(tokens),
            "let:keyword f:function =:operator p:parameter echo:function '😀:string b':string "
            "$p:parameter # c:comment",
        )

    def test_formatting(self):
        text = self.open("ls|wc   -l # 😀")
        self.assertEqual(edited(text, self.ask("formatting")), "ls | wc -l # 😀\n")
        self.open("ls|wc $1")
        self.assertEqual(self.ask("formatting"), [])

    def test_bad_messages_get_errors_and_the_server_goes_on(self):
        self.send(b"Content-Length: 3\r\n\r\n{x}")
        self.assertEqual(self.receive()["error"]["code"], -32700)
        self.open("ls\n")
        with self.assertRaisesRegex(Declined, "-32601"):
            self.ask("unheardOf")
        with self.assertRaisesRegex(Declined, "-32602"):
            self.ask("hover", position={"line": -1, "character": 0})
        self.assertIsNone(self.ask("hover", position={"line": 99, "character": 99}))


class Lifetime(LeatTest):
    def test_requests_wait_for_initialize_and_an_early_end_fails(self):
        result = self.leat("lsp", stdin=frame({"id": 1, "method": "shutdown"}), text=False)
        self.assertIn(b"-32002", result.stdout)
        self.assertEqual(result.returncode, 1)

    def test_input_that_is_not_the_protocol_is_named(self):
        result = self.leat("lsp", stdin="hello\n")
        self.assertIn("not a message header", result.stderr)
        self.assertEqual(result.returncode, 1)


if __name__ == "__main__":
    unittest.main()
