"""Installs and packages the build that holds the binary under test, and uses the results."""

import re
import unittest

from support import LEAT, REPOSITORY, LeatTest, needs

BUILD = LEAT.parent
SCRIPT = 'let c = cmake -E capabilities | from-json; echo $[$c[version][major] >= 3]'
COMMANDS = ["check", "explain", "fmt", "help", "lsp", "mcp", "schema", "test"]


@unittest.skipUnless((BUILD / "cmake_install.cmake").exists(), "needs a CMake build folder")
class BuildTest(LeatTest):
    def succeed(self, *command):
        result = self.run_program(*command)
        self.assertEqual(result.returncode, 0, result.stdout + result.stderr)
        return result.stdout

    def assert_works(self, prefix):
        self.assertEqual(self.succeed(prefix / "bin/leat", "-c", SCRIPT), "true\n")
        for name in ("LICENSE", "NOTICES.md", "docs/security.md"):
            self.assertTrue((prefix / "share/doc/leat" / name).is_file(), name)


class InstallTest(BuildTest):
    def setUp(self):
        super().setUp()
        self.prefix = self.folder / "a prefix"
        self.succeed("cmake", "--install", BUILD, "--prefix", self.prefix)

    def options_of(self, *command):
        usage = self.leat(*command, "--help").stdout
        return set(re.findall(r"--[a-z][a-z-]*", usage if command else usage.split("Flags:")[1]))

    def assert_offers_everything(self, complete):
        """`complete(words)` gives what a shell offers for the last word."""
        self.assertLessEqual(set(COMMANDS), complete([""]))
        self.assertEqual(self.options_of(), complete(["--"]))
        for command in COMMANDS:
            with self.subTest(command):
                self.assertEqual(complete([command, "--"]), self.options_of(command) | {"--help"})

    def test_the_binary_works_outside_the_checkout(self):
        self.assert_works(self.prefix)

    @needs("man")
    def test_the_manual_page_has_the_version_and_every_option(self):
        page = self.run_program("man", "--warnings", self.prefix / "share/man/man1/leat.1")
        self.assertEqual(page.stderr, "")
        for word in [self.leat("--version").stdout.strip(), *COMMANDS, *self.options_of()]:
            self.assertIn(word, page.stdout)

    def test_bash_completes(self):
        script = 'source "$0"; COMP_WORDS=(leat "$@"); COMP_CWORD=$#; _leat; echo "${COMPREPLY[@]}"'
        file = self.prefix / "share/bash-completion/completions/leat"
        self.assert_offers_everything(
            lambda words: set(self.succeed("bash", "-c", script, file, *words).split())
        )

    @needs("fish")
    def test_fish_completes(self):
        script = "source $argv[1]; complete -C \"leat $argv[2..]\" | cut -f 1"
        fish = ["fish", "--no-config", "-c", script, "--"]
        file = self.prefix / "share/fish/vendor_completions.d/leat.fish"
        self.assert_offers_everything(lambda words: set(self.succeed(*fish, file, *words).split()))

    @needs("zsh")
    def test_zsh_is_told_of_every_option(self):
        script = '_arguments() { print -l -- "$@" }; words=(leat "$@"); () { source $1 } $0'
        file = self.prefix / "share/zsh/site-functions/_leat"
        self.assert_offers_everything(
            lambda words: set(
                re.findall(
                    r"--[a-z-]+" if words[-1] else r"[a-z]+",
                    self.succeed("zsh", "-f", "-c", script, file, *words),
                )
            )
        )


@needs("make")
class MakeTest(LeatTest):
    def test_a_prefix_may_start_with_a_tilde_that_the_shell_left(self):
        plan = self.run_program("make", "-n", "-C", REPOSITORY, "install", "PREFIX=~/my tools")
        self.assertIn(f'--prefix "{self.environment["HOME"]}/my tools"', plan.stdout)


@needs("dpkg-deb")
class PackageTest(BuildTest):
    def test_the_deb_and_the_tarball_work_when_unpacked(self):
        self.succeed("cpack", "--config", BUILD / "CPackConfig.cmake", "-B", self.folder)
        [deb] = self.folder.glob("leat_*.deb")
        [tarball] = self.folder.glob("leat-*.tar.gz")
        version = self.succeed("dpkg-deb", "--field", deb, "Version")
        self.assertEqual(self.leat("--version").stdout, f"leat {version}")
        self.succeed("dpkg-deb", "--extract", deb, "from-deb")
        self.assert_works(self.folder / "from-deb/usr")
        self.assertTrue((self.folder / "from-deb/usr/share/zsh/vendor-completions/_leat").is_file())
        self.succeed("tar", "--extract", "--file", tarball)
        self.assert_works(self.folder / tarball.name.removesuffix(".tar.gz"))


if __name__ == "__main__":
    unittest.main()
