"""The set-ups in editors/, and the project's own scripts under the formatter."""

import json
import tomllib
import unittest

from support import REPOSITORY, LeatTest, needs

EDITORS = REPOSITORY / "editors"


class Editors(LeatTest):
    @needs("nvim")
    def test_neovim_edits_a_script(self):
        script = self.write("main.leat", "let colour   = 'red'\necho '😀é' $colur|cat\n")
        session = REPOSITORY / "tests/system/neovim_session.lua"
        result = self.run_program(
            "nvim", "--headless", "-n", "-i", "NONE", "-u", EDITORS / "neovim/leat.lua",
            "-S", session,
        )
        self.assertEqual(
            json.loads((self.folder / "seen.json").read_text()),
            {"marked": "$colur", "hover": "```leat\ncolour : String\n```",
             "first_completion": "colour"},
            result.stderr,
        )
        self.assertEqual(script.read_text(), "let shade = 'red'\necho '😀é' $shade | cat\n")

    def test_helix_names_a_command_that_exists(self):
        settings = tomllib.loads((EDITORS / "helix/languages.toml").read_text())
        server = settings["language-server"][settings["language"][0]["language-servers"][0]]
        result = self.run_program(server["command"], *server["args"], "--help")
        self.assertIn("Language Server Protocol", result.stdout)

    def test_the_vscode_extension_names_files_that_exist(self):
        folder = EDITORS / "vscode"
        package = json.loads((folder / "package.json").read_text())
        (language,) = package["contributes"]["languages"]
        (grammar,) = package["contributes"]["grammars"]
        self.assertTrue((folder / package["main"]).is_file())
        self.assertIn("comments", json.loads((folder / language["configuration"]).read_text()))
        rules = json.loads((folder / grammar["path"]).read_text())
        self.assertEqual(rules["scopeName"], grammar["scopeName"])

    def test_the_projects_scripts_are_formatted(self):
        folders = [path for path in REPOSITORY.iterdir() if path.name not in ("build", ".git")]
        scripts = [script for folder in folders for script in folder.rglob("*.leat")]
        result = self.leat("fmt", "--check", *scripts)
        self.assertEqual((result.stdout, result.stderr), ("", ""), "run `leat fmt` on these")


if __name__ == "__main__":
    unittest.main()
