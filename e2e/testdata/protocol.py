"""Checks the kernel "pavlov" through jupyter_client."""

import os
import signal
import tempfile
import time
import unittest
from queue import Empty

import psutil
from jupyter_client.manager import KernelManager
from jupyter_client.session import Session

LIBRARY = 'import . "github.com/go-pavlov/pavlov/kernelext"\nimport "github.com/go-pavlov/pavlov/kernelext/figure"\nvar _ = Show\n'
STUBBORN = '%%\nsignal.Ignore(os.Interrupt)\nexec.Command("sleep", "600").Start()\nfmt.Println("going")\nfor {}'


class Kernel(unittest.TestCase):
    transport = "tcp"

    def setUp(self):
        self.temp = self.enterContext(tempfile.TemporaryDirectory())
        self.manager = KernelManager(kernel_name="pavlov", transport=self.transport)
        self.manager.start_kernel(env={**os.environ, "TMPDIR": self.temp})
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
        self.client.execute(STUBBORN)
        while self.client.get_iopub_msg(timeout=60)["msg_type"] != "stream":
            pass
        return self.process().children(recursive=True)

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
        self.assertTrue(self.client.hb_channel.is_beating())
        listening = [c.laddr.ip for c in self.process().net_connections() if c.status == "LISTEN"]
        self.assertEqual(listening, ["127.0.0.1"] * 5)

    def test_order_and_updates(self):
        _, seen = self.run_cell(LIBRARY + '%%\nfmt.Print("a")\nProgress("p", 1)()\nShow(figure.Plot("x", "y"))\nfmt.Print("b")')
        kinds = "status execute_input stream display_data update_display_data display_data stream status"
        self.assertEqual([kind for kind, _ in seen], kinds.split())
        self.assertEqual(set(seen[5][1]["data"]), {"image/png", "image/svg+xml", "text/plain"})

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
            self.assertEqual(self.client.get_shell_msg(timeout=60)["content"]["status"], second)

    def test_is_complete(self):
        for code, status in ("func f() {", "incomplete"), ("%%\nf(1)", "complete"), ("var )", "invalid"), ("var s = `", "incomplete"):
            self.client.is_complete(code)
            self.assertEqual(self.client.get_shell_msg(timeout=10)["content"]["status"], status, code)

    def test_completion_counts_characters(self):
        code = '%%\nfmt.Println("🔔", strings.ToUp'
        reply = self.client.complete(code, reply=True, timeout=60)["content"]
        self.assertEqual((reply["matches"][0], code[reply["cursor_start"] : reply["cursor_end"]]), ("ToUpper", "ToUp"))
        reply = self.client.inspect(code + "per(", reply=True, timeout=60)["content"]
        self.assertIn("upper case", reply["data"]["text/plain"])

    def test_bad_and_replayed_signatures(self):
        socket = self.client.shell_channel.socket
        Session(key=b"wrong").send(socket, "execute_request", {"code": "!touch $TMPDIR/ran"})
        socket.send_multipart([b"<IDS|MSG>", b"short"])
        frames = self.client.session.serialize(self.client.session.msg("kernel_info_request"))
        socket.send_multipart(frames)
        socket.send_multipart(frames)
        self.assertEqual(self.client.get_shell_msg(timeout=10)["msg_type"], "kernel_info_reply")
        self.assertRaises(Empty, self.client.get_shell_msg, timeout=1)
        self.assertNotIn("ran", os.listdir(self.temp))

    def test_bad_cells_leave_it_usable(self):
        self.assertLess(len(self.text('%%\nfor range 3_000_000 { fmt.Println("flood") }')), 1_100_000)
        for code in 'panic("no")', "syscall.Kill(0, syscall.SIGKILL)", 'for { Show(Markdown(strings.Repeat("x", 1<<20))) }':
            self.assertEqual(self.run_cell(LIBRARY + "%%\n" + code)[0]["status"], "error")
        self.assertEqual(self.text("%%\nfmt.Print(1)"), "1")

    def test_interrupt(self):
        for interrupt in self.manager.interrupt_kernel, lambda: self.process().send_signal(signal.SIGINT):
            children = self.start_stubborn_cell()
            interrupt()
            self.assertIn("interrupted", self.client.get_shell_msg(timeout=10)["content"]["evalue"])
            self.assert_gone(children)
        self.assertEqual(self.text("%%\nfmt.Print(1)"), "1")

    def test_restart_and_shutdown(self):
        self.text(LIBRARY + "var kept = 1")
        children = self.start_stubborn_cell()
        self.manager.restart_kernel()
        self.assert_gone(children)
        self.client.wait_for_ready(30)
        self.assertIn("undefined: kept", self.run_cell("%%\nprintln(kept)")[0]["evalue"])
        children = self.start_stubborn_cell()
        self.manager.shutdown_kernel()
        self.assert_gone(children)
        self.assertEqual(os.listdir(self.temp), [])


class UnixSockets(Kernel):
    transport = "ipc"

    def test_runs(self):
        self.assertEqual(self.text("%%\nfmt.Print(1)"), "1")
        self.assertEqual(self.process().net_connections("tcp"), [])


if __name__ == "__main__":
    unittest.main()
