"""`via` over a real OpenSSH server, which each test starts on a loopback port."""

import os
import shutil
import signal
import socket
import subprocess
import unittest
from pathlib import Path

from support import LEAT, TIME_LIMIT_SECONDS, LeatTest, is_running, needs, wait_until

SSHD = shutil.which("sshd", path=os.environ["PATH"] + ":/usr/sbin")

# It notes the ids of a program and of its child over there, and cleans up when it is stopped.
LONG_RUN = """
via [ssh, -F, ssh_config, far] {
  cd $ARGS[0]
  guard { sh -c 'sleep 600 & echo $$ $! > new; mv new pids; wait' } { touch cleaned }
}
"""


@needs("ssh", "ssh-keygen")
@unittest.skipUnless(SSHD, "needs sshd")
class ViaOverSsh(LeatTest):
    def start_server(self, remote_path=f"{LEAT.parent}:/usr/bin:/bin", extra=""):
        for key in ("host_key", "user_key"):
            self.run_program("ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-f", key)
        with socket.create_server(("127.0.0.1", 0)) as probe:
            port = probe.getsockname()[1]
        if os.geteuid() == 0:
            Path("/run/sshd").mkdir(exist_ok=True)
        server_config = self.write(
            "sshd_config",
            f"""
            ListenAddress 127.0.0.1:{port}
            HostKey {self.folder}/host_key
            AuthorizedKeysFile {self.folder}/user_key.pub
            PidFile none
            StrictModes no
            MaxStartups 100
            PasswordAuthentication no
            KexAlgorithms curve25519-sha256
            SetEnv PATH={remote_path} HOME={self.environment["HOME"]}
            {extra}
            """,
        )
        self.write("known_hosts", "far " + (self.folder / "host_key.pub").read_text())
        self.write(
            "ssh_config",
            f"""
            HostName 127.0.0.1
            Port {port}
            HostKeyAlias far
            IdentityFile {self.folder}/user_key
            IdentitiesOnly yes
            IdentityAgent none
            UserKnownHostsFile {self.folder}/known_hosts
            BatchMode yes
            """,
        )
        log = self.write("sshd.log", "")
        self.server = self.start(SSHD, "-D", "-f", server_config, "-E", log)
        wait_until(lambda: "Server listening" in log.read_text(), log.read_text)

    def start_long_run(self, script=LONG_RUN):
        self.start_server()
        shell = self.start(LEAT, "-c", script, self.folder)
        wait_until((self.folder / "pids").exists, "the far program to start")
        return shell, [int(pid) for pid in (self.folder / "pids").read_text().split()]

    def assert_far_side_ends(self, pids):
        wait_until(lambda: not any(map(is_running, pids)), "the far programs to end")
        wait_until((self.folder / "cleaned").exists, "the far cleanup")

    def test_many_hosts_at_once(self):
        self.start_server()
        script = """
        let square = { |n| $[n * n] }
        range 0 4 | par 16 { |n|
          via [ssh, -F, ssh_config, "host$n"] { [n: !{square $n}, ssh: !{has SSH_CLIENT $ENV}] }
        }
        """
        rows = ",".join(f'{{"n":{n * n},"ssh":true}}' for n in range(4))
        self.assertEqual(self.output_of(script), f"[{rows}]\n")

    def test_streams_and_a_failure_cross(self):
        self.start_server()
        script = "via [ssh, -F, ssh_config, far] { map-lines { |l| upper $l }; sh -c 'exit 9' }"
        result = self.leat("-c", script, stdin="line\n" * 20000)
        self.assertEqual((result.returncode, result.stdout), (9, "LINE\n" * 20000))
        self.assertIn("this ran at `ssh -F ssh_config far`", result.stderr)

    def test_a_cut_connection_fails_here_and_ends_the_far_side(self):
        shell, pids = self.start_long_run()
        for client in Path(f"/proc/{shell.pid}/task").glob("*/children"):
            for pid in client.read_text().split():
                os.kill(int(pid), signal.SIGKILL)
        errors = shell.communicate(timeout=TIME_LIMIT_SECONDS)[1]
        self.assertEqual(shell.returncode, 137)
        self.assertIn("was lost before the block ended", errors)
        self.assert_far_side_ends(pids)

    def test_ctrl_c_ends_the_far_side(self):
        shell, pids = self.start_long_run()
        os.killpg(shell.pid, signal.SIGINT)
        self.assertEqual(shell.wait(TIME_LIMIT_SECONDS), -signal.SIGINT)
        self.assert_far_side_ends(pids)

    def test_a_deadline_ends_the_far_side(self):
        script = f"""
        loop {{ |seconds|
          deadline $seconds {{ {LONG_RUN} }} ? if exists pids {{ exit 124 }}
          `next $[seconds * 2]
        }} 1
        """
        shell, pids = self.start_long_run(script)
        self.assertEqual(shell.wait(TIME_LIMIT_SECONDS), 124)
        self.assert_far_side_ends(pids)

    def test_a_missing_leat_says_how_to_copy_it(self):
        self.start_server(remote_path="/nowhere")
        result = self.leat("-c", "via [ssh, -F, ssh_config, far] { 1 }")
        self.assertEqual(result.returncode, 127)
        self.assertIn("leat is missing", result.stderr)
        self.assertIn(f"scp {LEAT} far:", result.stderr)

    def test_a_talkative_login_is_named(self):
        self.start_server(extra="ForceCommand echo Welcome aboard; $SSH_ORIGINAL_COMMAND")
        result = self.leat("-c", "via [ssh, -F, ssh_config, far] { 1 }")
        self.assertEqual(result.returncode, 1)
        self.assertIn('the text "Welcome aboard" in place of a frame', result.stderr)

    def test_a_refused_connection_quotes_ssh(self):
        self.start_server()
        self.server.kill()
        self.server.wait()
        script = "try { via [ssh, -F, ssh_config, far] { () } } { |e| echo $e[status] $e[message] }"
        result = self.leat("-c", script, stderr=subprocess.DEVNULL)
        self.assertRegex(result.stdout, r"^255 via: .* did not start leat .*Connection refused")


if __name__ == "__main__":
    unittest.main()
