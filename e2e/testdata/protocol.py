"""Checks the kernel "pavlov" through jupyter_client."""

import os
import platform
import signal
import socket
import struct
import subprocess
import tempfile
import time
import unittest
import zipfile
from pathlib import Path
from queue import Empty
from typing import ClassVar

import nbformat
import psutil
import zmq
from jupyter_client.manager import KernelManager
from jupyter_client.session import Session

STUBBORN = '%%\nsignal.Ignore(os.Interrupt)\nexec.Command("sleep", "600").Start()\nfmt.Println("going")\nfor {}'


class Kernel(unittest.TestCase):
    transport = "tcp"
    folder = None
    env: ClassVar[dict[str, str]] = {}

    def setUp(self):
        self.temp = self.enterContext(tempfile.TemporaryDirectory())
        self.manager = KernelManager(kernel_name="pavlov", transport=self.transport)
        self.manager.start_kernel(cwd=self.folder, env={**os.environ, "TMPDIR": self.temp, **self.env})
        self.client = self.manager.client()
        self.client.start_channels()
        self.addCleanup(self.client.stop_channels)
        self.addCleanup(lambda: self.manager.has_kernel and self.manager.shutdown_kernel())
        self.client.wait_for_ready(30)

    def run_cell(self, code, **options):
        """Returns the reply's content, and the messages published on the way."""
        seen = []
        reply = self.client.execute_interactive(code, output_hook=seen.append, timeout=120, **options)
        return reply["content"], [(m["msg_type"], m["content"]) for m in seen]

    def text(self, code):
        reply, seen = self.run_cell(code)
        self.assertEqual(reply["status"], "ok", reply)
        return "".join(content["text"] for kind, content in seen if kind == "stream")

    def start_stubborn_cell(self):
        """Returns the processes of a cell that ignores interrupts."""
        self.client.execute(STUBBORN)
        while self.client.get_iopub_msg(timeout=60)["msg_type"] != "stream":
            pass
        (cell,) = [p for p in self.process().children() if p.name() == "program"]
        return [cell, *cell.children()]

    def process(self):
        return psutil.Process(self.manager.provisioner.pid)

    def assert_gone(self, processes):
        self.assertGreater(len(processes), 1)
        for _ in range(100):
            alive = [p for p in processes if p.is_running() and p.status() != psutil.STATUS_ZOMBIE]
            if not alive:
                return
            time.sleep(0.1)
        self.fail(alive)


class Protocol(Kernel):
    def test_info(self):
        info = self.client.kernel_info(reply=True)["content"]
        self.assertEqual((info["protocol_version"], info["language_info"]["name"]), ("5.3", "go"))
        self.assertRegex(info["language_info"]["version"], r"^\d+\.\d+")
        self.assertTrue(self.client.hb_channel.is_beating())
        listening = [c.laddr.ip for c in self.process().net_connections() if c.status == "LISTEN"]
        self.assertEqual(listening, ["127.0.0.1"] * 5)

    def test_order_and_updates(self):
        _, seen = self.run_cell('%%\nfmt.Print("a")\nProgress("p", 1)()\nShow(figure.Plot("x", "y"))\nfmt.Print("b")')
        kinds = "status execute_input stream display_data update_display_data display_data stream status"
        self.assertEqual([kind for kind, _ in seen], kinds.split())
        self.assertEqual(set(seen[5][1]["data"]), {"image/png", "image/svg+xml", "text/plain"})

    def test_outputs_can_be_saved_as_they_come(self):
        """A front end stores the whole content of each output, but for what is transient."""
        empty = 'f, _ := os.OpenFile(os.Getenv("GONB_PIPE"), os.O_WRONLY, 0)\ngob.NewEncoder(f).Encode(struct{ DisplayID string }{})'
        outputs = []
        for code in 'fmt.Print(1)\nCheck("A", Above("x", 1, 2))', 'Show(figure.Plot("x", "y"), Table{{"1"}})', "nosuch()", empty:
            for kind, content in self.run_cell("%%\n" + code)[1]:
                if kind not in ("status", "execute_input"):
                    outputs.append({"output_type": kind, **{key: value for key, value in content.items() if key != "transient"}})
        self.assertEqual({output["output_type"] for output in outputs}, {"stream", "display_data", "error"})
        for output in outputs:
            with self.subTest(str(output)[:100]):
                nbformat.validate(output, ref="output", version=4, version_minor=5)

    def test_silent(self):
        reply, seen = self.run_cell("%%\nfmt.Print(1)", silent=True)
        self.assertEqual((reply["execution_count"], [kind for kind, _ in seen]), (0, ["status", "status"]))

    def test_split_characters(self):
        self.assertEqual(self.text('%%\nos.Stdout.WriteString("\\xce")\ntime.Sleep(time.Second / 5)\nos.Stdout.WriteString("\\xbb")'), "λ")

    def test_stop_on_error(self):
        for stop, second in (True, "aborted"), (False, "ok"):
            self.client.execute("%%\n\nnosuch()", stop_on_error=stop)
            self.client.execute("%%\nfmt.Print()")
            first = self.client.get_shell_msg(timeout=60)["content"]
            self.assertRegex(first["traceback"][0], r"cell \d+, line 3: undefined: nosuch")
            reply = self.client.get_shell_msg(timeout=60)["content"]
            self.assertEqual((reply["status"], "execution_count" in reply), (second, not stop))

    def test_is_complete(self):
        for code, status in ("func f() {", "incomplete"), ("%%\nf(1)", "complete"), ("var )", "invalid"), ("var s = `", "incomplete"):
            self.client.is_complete(code)
            reply = self.client.get_shell_msg(timeout=10)["content"]
            self.assertEqual((reply["status"], "indent" in reply), (status, status == "incomplete"), code)

    def test_completion_counts_characters(self):
        code = '%%\nfmt.Println("🔔", strings.ToUp'
        reply = self.client.complete(code, reply=True, timeout=60)["content"]
        self.assertEqual((reply["matches"][0], code[reply["cursor_start"] : reply["cursor_end"]]), ("ToUpper", "ToUp"))
        reply = self.client.inspect(code + "per(", reply=True, timeout=60)["content"]
        self.assertIn("upper case", reply["data"]["text/plain"])

    def test_bad_and_replayed_signatures(self):
        shell = self.client.shell_channel.socket
        Session(key=b"wrong").send(shell, "execute_request", {"code": "!touch $TMPDIR/ran"})
        shell.send_multipart([b"<IDS|MSG>", b"short"])
        frames = self.client.session.serialize(self.client.session.msg("kernel_info_request"))
        shell.send_multipart(frames)
        shell.send_multipart(frames)
        self.assertEqual(self.client.get_shell_msg(timeout=10)["msg_type"], "kernel_info_reply")
        self.assertRaises(Empty, self.client.get_shell_msg, timeout=1)
        self.assertNotIn("ran", os.listdir(self.temp))

    def test_bad_cells_leave_it_usable(self):
        self.assertLess(len(self.text('%%\nfor range 3_000_000 { fmt.Println("flood") }')), 1_100_000)
        for code in 'panic("no")', "syscall.Kill(0, syscall.SIGKILL)", 'for { Show(Markdown(strings.Repeat("x", 1<<20))) }':
            self.assertEqual(self.run_cell("%%\n" + code)[0]["status"], "error")
        self.assertEqual(self.text("%%\nfmt.Print(1)"), "1")

    def test_interrupt(self):
        for interrupt in self.manager.interrupt_kernel, lambda: self.process().send_signal(signal.SIGINT):
            children = self.start_stubborn_cell()
            interrupt()
            self.assertIn("interrupted", self.client.get_shell_msg(timeout=10)["content"]["evalue"])
            self.assert_gone(children)
        self.assertEqual(self.text("%%\nfmt.Print(1)"), "1")

    def test_interrupt_on_the_shell_channel(self):
        children = self.start_stubborn_cell()
        self.client.shell_channel.send(self.client.session.msg("interrupt_request", {}))
        kinds = [self.client.get_shell_msg(timeout=10)["msg_type"] for _ in range(2)]
        self.assertCountEqual(kinds, ["interrupt_reply", "execute_reply"])
        self.assert_gone(children)

    def test_kill(self):
        self.text('%%\nShow(figure.Plot("x", "y"))')
        self.start_stubborn_cell()
        children = self.process().children(recursive=True)
        os.killpg(self.process().pid, signal.SIGKILL)
        self.assert_gone(children)
        self.assertEqual(os.listdir(self.temp), [])

    def test_restart_and_shutdown(self):
        self.text("var kept = 1")
        children = self.start_stubborn_cell()
        self.manager.restart_kernel()
        self.assert_gone(children)
        self.client.wait_for_ready(30)
        self.assertIn("undefined: kept", self.run_cell("%%\nprintln(kept)")[0]["evalue"])
        children = self.start_stubborn_cell()
        self.manager.shutdown_kernel()
        self.assert_gone(children)
        self.assertEqual(os.listdir(self.temp), [])


class Slips(Kernel):
    def traceback(self, code):
        """Returns all that a failing cell shows."""
        reply, seen = self.run_cell(code)
        self.assertEqual(reply["status"], "error")
        return "".join(content["text"] for kind, content in seen if kind == "stream") + "\n".join(reply["traceback"])

    def test_an_interrupted_variable(self):
        self.client.execute('func slow() int { fmt.Println("going"); time.Sleep(time.Hour); return 1 }\nvar n = slow()')
        while self.client.get_iopub_msg(timeout=60)["msg_type"] != "stream":
            pass
        self.manager.interrupt_kernel()
        self.assertIn("interrupted while working out n", self.client.get_shell_msg(timeout=10)["content"]["evalue"])
        self.assertEqual(self.text("%%\nfmt.Print(1)"), "1")

    def test_messages(self):
        self.assertRegex(self.traceback("%%\nShow(chart.Wieghts(nil))"), r"^cell 1, line 2: undefined: chart.Wieghts; did you mean Weights\?")
        self.assertIn("next line", self.traceback("%% Show(x)"))
        self.assertEqual(self.traceback('%%\nCheck("A", Above("x", 1, 2))'), 'cell 3, line 2: the check of "A" failed: x: 1 (expected above 2)')
        self.assertEqual(self.traceback('%%\n_ = strings.Repeat("x", -1)'),
                         'panic: strings: negative Repeat count\nat cell 4, line 2: _ = strings.Repeat("x", -1)')

    def test_dialect(self):
        self.text('import . "math"\nvar s = `\n% a`\n%env K="a b"')
        self.assertEqual(self.text('%reset go.mod\n%% "b c"\nfmt.Print(s, os.Getenv("K"), flag.Args())'), "\n% aa b[b c]")

    def test_tab_needs_no_set_up(self):
        for code, want in ("%%\ncondit", "conditioning"), ("%%\nShow(chart.Wei", "Weights"), ("%%\nMustD", "MustDo"):
            self.assertEqual(self.client.complete(code, reply=True, timeout=60)["content"]["matches"], [want])
        self.assertIn("Bayesian", self.client.inspect("%%\nmodel.Kalman", reply=True, timeout=60)["content"]["data"]["text/plain"])


class Reconnection(Kernel):
    """Sockets that share an identity, as jupyter_server makes for a tab that comes back."""

    WAIT = '!echo going; until [ -e "$TMPDIR/go" ]; do sleep 0.05; done'

    def connect(self, channel="shell", identity=b"tab"):
        peer = getattr(self.manager, "connect_" + channel)(identity=identity)
        self.addCleanup(peer.close)
        return peer

    def ask(self, peer, kind, **content):
        return self.client.session.send(peer, kind + "_request", content)["header"]["msg_id"]

    def answered(self, peer):
        """Returns the id of the request that the next reply answers."""
        self.assertTrue(peer.poll(20_000), "no reply came")
        return self.client.session.clone().recv(peer)[1]["parent_header"]["msg_id"]

    def await_output(self, request, key, value):
        while True:
            message = self.client.get_iopub_msg(timeout=20)
            if message["parent_header"]["msg_id"] == request and value in message["content"].get(key, ""):
                return

    def start_cell(self, peer):
        request = self.ask(peer, "execute", code=self.WAIT)
        self.await_output(request, "text", "going")
        return request

    def finish_cell(self, request):
        Path(self.temp, "go").touch()
        self.await_output(request, "execution_state", "idle")

    def leave(self, peer):
        """Closes a socket, and waits until the kernel has closed its end."""
        before = {c.raddr for c in self.process().net_connections()}
        peer.close()
        while before <= {c.raddr for c in self.process().net_connections()}:
            time.sleep(0.01)

    def test_a_reply_that_falls_due_while_the_client_is_away(self):
        old = self.connect()
        requests = [self.start_cell(old), self.ask(old, "history")]
        self.leave(old)
        self.finish_cell(requests[0])
        self.await_output(requests[1], "execution_state", "idle")
        new = self.connect()
        requests.append(self.ask(new, "kernel_info"))
        self.assertEqual([self.answered(new) for _ in requests], requests)
        self.await_output(requests[0], "text", "output may be incomplete")
        self.await_output(requests[0], "execution_state", "idle")

    def test_a_client_that_is_back_before_its_old_connection_has_closed(self):
        old, new = self.connect(), self.connect()
        request = self.start_cell(old)
        self.ask(new, "interrupt")
        self.assertIn(request, [self.answered(new), self.answered(new)])
        self.assertEqual(self.answered(old), request)

    def test_a_reply_goes_only_to_a_client_that_has_signed_under_the_same_identity(self):
        old, unsigned, other, control = self.connect(), self.connect(), self.connect(identity=b"console"), self.connect("control")
        request = self.start_cell(old)
        Session(key=b"wrong").send(unsigned, "kernel_info_request", {})
        self.leave(old)
        self.finish_cell(request)
        for peer in other, control:
            self.assertEqual(self.ask(peer, "kernel_info"), self.answered(peer))
        new = self.connect()
        self.ask(new, "kernel_info")
        self.assertEqual(self.answered(new), request)
        self.assertFalse(unsigned.poll(500))


class Encryption(unittest.TestCase):
    def test_a_connection_file_with_keys_is_refused(self):
        manager = KernelManager(kernel_name="pavlov")
        manager.curve_publickey, manager.curve_secretkey = zmq.curve_keypair()
        manager.write_connection_file()
        self.addCleanup(manager.cleanup_connection_file)
        ended = subprocess.run(manager.format_kernel_cmd(), capture_output=True, text=True, timeout=20, check=False)
        self.assertNotEqual(ended.returncode, 0)
        self.assertIn("CurveZMQ", ended.stderr)

    def test_the_policies(self):
        with self.assertRaisesRegex(RuntimeError, "supported_encryption"):
            KernelManager(kernel_name="pavlov", transport_encryption="required").start_kernel()
        manager = KernelManager(kernel_name="pavlov", transport_encryption="auto")
        manager.start_kernel()
        self.addCleanup(manager.shutdown_kernel)
        client = manager.client()
        client.start_channels()
        self.addCleanup(client.stop_channels)
        client.wait_for_ready(30)
        self.assertIsNone(manager.curve_secretkey)


class SharedServer(Kernel):
    """Clients without the key, on the loopback ports of the kernel that setUp started."""

    def ports(self):
        m = self.manager
        return m.shell_port, m.control_port, m.stdin_port, m.iopub_port, m.hb_port

    def connect(self, port, socket_type=None):
        """Connects and, given a type of ZeroMQ socket, shakes hands as one."""
        peer = self.enterContext(socket.create_connection(("127.0.0.1", port), timeout=30))
        if socket_type:
            ready = b"\x05READY\x0bSocket-Type" + struct.pack(">I", len(socket_type)) + socket_type
            peer.sendall(b"\xff\0\0\0\0\0\0\0\0\x7f\x03\0NULL".ljust(64, b"\0") + bytes([4, len(ready)]) + ready)
        return peer

    def assert_dropped(self, peer):
        try:
            while peer.recv(1 << 20):
                pass
        except ConnectionResetError:
            pass

    def test_huge_frames(self):
        for port in self.ports():
            peer = self.connect(port, b"DEALER")
            peer.sendall(b"\x02" + struct.pack(">Q", 1 << 50))
            self.assert_dropped(peer)
        self.assertEqual(self.text("%%\nfmt.Print(1)"), "1")

    def test_silence(self):
        silent = [self.connect(port) for port in self.ports()]
        newcomer = self.manager.client(session=Session(key=self.manager.session.key))
        newcomer.start_channels()
        self.addCleanup(newcomer.stop_channels)
        newcomer.wait_for_ready(8)  # less than the handshake's deadline
        for peer in silent:
            self.assert_dropped(peer)

    def test_a_subscriber_that_does_not_read(self):
        slow = self.connect(self.manager.iopub_port, b"SUB")
        slow.sendall(b"\0\x01\x01")
        for _ in range(3):  # 180 MiB in all, since each display has two forms
            reply, seen = self.run_cell('%%\nfor range 6 { Show(Markdown(strings.Repeat("x", 5<<20))) }')
            self.assertEqual((reply["status"], [kind for kind, _ in seen].count("display_data")), ("ok", 6))
        self.assert_dropped(slow)


class Modules(Kernel):
    """A user's own module and Go settings, with one other module published in a folder."""

    RING = 'import "example.com/bell"\n%%\nfmt.Print(bell.Sound)'

    def setUp(self):
        root = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.folder, self.cache, published = root / "mine", root / "cache", root / "proxy/example.com/bell/@v"
        self.folder.mkdir()
        (self.folder / "go.mod").write_text("module mine\ngo 1.26\n")
        published.mkdir(parents=True)
        for name, text in ("list", "v1.0.0"), ("v1.0.0.mod", "module example.com/bell"), ("v1.0.0.info", '{"Version": "v1.0.0"}'):
            (published / name).write_text(text)
        with zipfile.ZipFile(published / "v1.0.0.zip", "w") as archive:
            archive.writestr("example.com/bell@v1.0.0/bell.go", 'package bell\nconst Sound = "ding"')
        self.env = {"GOPROXY": (root / "proxy").as_uri(), "GONOSUMDB": "example.com", "GOMODCACHE": str(self.cache),
                    "GOFLAGS": "-modcacherw", "GOENV": str(root / "settings")}
        super().setUp()

    def test_autoget(self):
        self.assertEqual(self.text(self.RING), "Fetching example.com/bell\nding")

    def test_vendor(self):
        (self.folder / "mine.go").write_text('package mine\nimport _ "example.com/bell"')
        subprocess.run("go mod tidy && go mod vendor && go clean -modcache", shell=True, check=True, capture_output=True,
                       cwd=self.folder, env={**os.environ, **self.env})
        self.assertTrue(self.text("%env GOPROXY off\n%reset go.mod\n" + self.RING).endswith("\nding"))

    def test_goworkfix(self):
        self.assertIn("mine is replaced by", self.text('!*go work init . "$GONB_DIR"\n%goworkfix'))

    @unittest.skipUnless(platform.machine() == "x86_64", "GOAMD64 means nothing here")
    def test_a_change_of_settings(self):
        self.assertEqual(self.text("%%\nfmt.Print(1)"), "1")
        self.assertEqual(self.text("!go env -w GOAMD64=v2\n%%\nfmt.Print(2)"), "2")


@unittest.skipUnless("PAVLOV_OTHER_GO" in os.environ, "PAVLOV_OTHER_GO does not name the GOROOT of a newer Go")
class NewerGo(Kernel):
    env: ClassVar[dict[str, str]] = {"PATH": os.path.join(os.environ.get("PAVLOV_OTHER_GO", ""), "bin") + os.pathsep + os.environ["PATH"]}

    def test_tab_and_running(self):
        self.assertEqual(self.client.complete("%%\nchart.Wei", reply=True, timeout=60)["content"]["matches"], ["Weights"])
        with open(os.path.join(os.environ["PAVLOV_OTHER_GO"], "VERSION")) as version:
            self.assertEqual(self.text("%%\nfmt.Println(runtime.Version())"), version.readline())


class UnixSockets(Kernel):
    transport = "ipc"

    def test_runs(self):
        self.assertEqual(self.text("%%\nfmt.Print(1)"), "1")
        self.assertEqual(self.process().net_connections("tcp"), [])
        self.manager.restart_kernel(now=True)
        self.client.wait_for_ready(30)


if __name__ == "__main__":
    unittest.main()
