"""Grants, against listeners on loopback and against a kernel that lacks Landlock."""

import ctypes
import errno
import socket
import sys
import unittest
from pathlib import Path

from support import LeatTest, needs_landlock

SEND = """
import socket, sys
family, kind = getattr(socket, sys.argv[1]), getattr(socket, sys.argv[2])
with socket.socket(family, kind) as client:
    client.connect(sys.argv[3] if family == socket.AF_UNIX else ("127.0.0.1", int(sys.argv[3])))
    client.send(b"hello")
"""


def hide_landlock():
    """Makes this process, and what it starts, see a kernel without Landlock."""
    seccomp = ctypes.CDLL("libseccomp.so.2")
    seccomp.seccomp_init.restype = ctypes.c_void_p
    allow, fail_with, create_ruleset = 0x7FFF0000, 0x00050000, 444
    context = ctypes.c_void_p(seccomp.seccomp_init(allow))
    seccomp.seccomp_rule_add(context, fail_with | errno.ENOSYS, create_ruleset, 0)
    if seccomp.seccomp_load(context) != 0:
        raise OSError("cannot load the filter")


@needs_landlock
class NetworkTest(LeatTest):
    def arrives(self, grant, family, kind):
        """Whether a program under the grant reaches a listener of this test's."""
        with socket.socket(family, kind) as listener:
            if family == socket.AF_UNIX:
                address = self.folder / "socket"
                address.unlink(missing_ok=True)
                listener.bind(str(address))
            else:
                listener.bind(("127.0.0.1", 0))
                address = listener.getsockname()[1]
            if kind == socket.SOCK_STREAM:
                listener.listen()
            arguments = [sys.executable, "-c", SEND, family.name, kind.name, str(address)]
            result = self.leat("-c", f"grant {grant} {{ env ...$ARGS }}", *arguments)
            listener.setblocking(False)
            try:
                if kind == socket.SOCK_STREAM:
                    listener.accept()[0].close()
                else:
                    listener.recv(16)
            except BlockingIOError:
                self.assertIn("PermissionError", result.stderr)
                return False
            return True

    def test_only_net_false_stops_each_kind_of_socket(self):
        for family in (socket.AF_INET, socket.AF_UNIX):
            for kind in (socket.SOCK_STREAM, socket.SOCK_DGRAM):
                with self.subTest(family=family, kind=kind):
                    self.assertTrue(self.arrives("[write: []]", family, kind))
                    self.assertFalse(self.arrives("[net: false]", family, kind))

    def test_an_inner_grant_cannot_restore_the_network(self):
        script = "grant [net: true] { env ...$ARGS }"
        opener = "import socket; socket.socket()"
        result = self.leat("--no-net", "-c", script, sys.executable, "-c", opener)
        self.assertIn("PermissionError", result.stderr)

    def test_a_program_can_still_talk_to_its_own_children(self):
        pair = "import socket; a, b = socket.socketpair(); a.send(b'hi'); print(b.recv(2).decode())"
        script = "grant [net: false] { env ...$ARGS }"
        self.assertEqual(self.output_of(script, sys.executable, "-c", pair), "hi\n")


@needs_landlock
class OpenFileTest(LeatTest):
    def test_a_file_open_for_reading_cannot_be_changed_through_its_descriptor(self):
        kept = self.write("kept", "text")
        before = kept.stat()
        for change in ("fchmod(file, 0o777)", "utime(file, (0, 0))", "truncate('kept', 0)"):
            with self.subTest(change):
                program = f"import os; file = os.open('kept', os.O_RDONLY); os.{change}"
                script = "grant [write: []] { env ...$ARGS }"
                result = self.leat("-c", script, sys.executable, "-c", program)
                self.assertIn("PermissionError", result.stderr)
                self.assertEqual(kept.stat().st_ctime_ns, before.st_ctime_ns)

    def test_grants_leave_no_descriptors_or_threads_behind(self):
        script = """
            for !{range 0 100} { |_| grant [write: [.]] { ^true } }
            echo ready
            let _ = from-string
        """
        shell = self.start("leat", "-c", script)
        self.assertEqual(shell.stdout.readline(), "ready\n")
        for kind in ("fd", "task"):
            self.assertLess(len(list(Path(f"/proc/{shell.pid}/{kind}").iterdir())), 20)


class OldKernelTest(LeatTest):
    def test_a_launch_is_refused_and_the_shell_still_checks_itself(self):
        self.write("note", "hello\n")
        script = """
            grant [read: [note], write: []] {
              from-line < note | to-line
              echo x > made ? echo denied
              touch made
            }
        """
        result = self.leat("-c", script, preexec_fn=hide_landlock)
        self.assertEqual((result.returncode, result.stdout), (1, "hello\ndenied\n"))
        self.assertIn("cannot be enforced: this kernel has no Landlock", result.stderr)
        self.assertFalse((self.folder / "made").exists())


if __name__ == "__main__":
    unittest.main()
