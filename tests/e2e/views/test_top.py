"""`jvmpulse top`, in a pseudo-terminal whose screen tmux reads."""

import json
import os
import re
import shlex
import subprocess

import pytest

from harness import BINARY, Child, wait_for
from stacks.shop import Shop

NO_JVM = "--target.match=^no such process$"


class Tmux:
    """A tmux server of its own, in which a shell runs `command`."""

    def __init__(self, folder, command):
        self.tmux = ["tmux", "-u", "-f", "/dev/null", "-S", str(folder / "tmux")]
        self.run("new-session", "-d", "-x", "120", "-y", "50", "sh", "-c", command)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.run("kill-server")

    def run(self, *arguments):
        return subprocess.check_output([*self.tmux, *arguments], text=True)

    def screen(self, *options):
        return self.run("capture-pane", "-p", *options)

    def wait_for(self, pattern, *options):
        return wait_for(lambda: re.search(pattern, self.screen(*options), re.DOTALL), pattern).string

    def wait_until_held_by(self, owner):
        """Until the screen, the cursor and wrapping are as "top" or "the shell" has them."""
        flags = "#{alternate_on}#{cursor_flag}#{wrap_flag}"
        wait_for(lambda: self.run("display", "-p", flags) == {"top": "100\n", "the shell": "011\n"}[owner],
                 f"the terminal to be held by {owner}")


class Terminal(Tmux):
    """Runs `top` with no TERM and no locale, and then says how it ended."""

    def __init__(self, folder, *flags, variables=()):
        top = "env -u TERM -u NO_COLOR LC_ALL=C " + shlex.join([*variables, BINARY, "top", *flags])
        super().__init__(folder, f"trap : INT QUIT; {top}; echo status $?; stty -a; sleep 600")

    def assert_given_back(self):
        assert " icanon " in self.wait_for(r"status 0.* echo ")
        self.wait_until_held_by("the shell")


@pytest.fixture
def two_targets(start_jvm, cleanup, tmp_path):
    """The flags that watch a JVM and an idle process, and that JVM."""
    jvm = start_jvm("pool=注文:1:0.1", "garbage=10", options=["-Xmn8m"], prefix=["env", "LC_ALL=C.UTF-8"])
    pids = {"shop": jvm.pid, "a-sleeper": cleanup(Child(["sleep", "600"])).pid}
    config = tmp_path / "jvmpulse.yml"
    config.write_text(
        json.dumps({"target": {"rules": [{"pid": pid, "name": name} for name, pid in pids.items()]}})
    )
    return [f"--config.file={config}", *(f"--target.pid={pid}" for pid in pids.values())], jvm


def test_it_shows_the_table_then_one_jvm_and_gives_the_terminal_back(two_targets, cleanup, tmp_path):
    flags, jvm = two_targets
    terminal = cleanup(Terminal(tmp_path, *flags, "shop"))
    screen = terminal.wait_for(
        r"Thread pools.*注文 +app +1 +0\.\d\d.*Busiest threads.*注文-1 +注文 +\d+.*Pauses by kind"
    )
    assert f"pid {jvm.pid}" in screen and "file descriptors" in screen

    terminal.run("send-keys", "Left")
    terminal.wait_for(r"Service +State +Cores.*\(shop\) .* \d+\.\d\d of \d.* of 128 MiB")
    terminal.run("resize-window", "-x", "60", "-y", "10")
    terminal.wait_for(r"Service +State +Cores +GC\n.*q quit")
    terminal.run("send-keys", "Enter")
    terminal.wait_for(r"\(shop\): pid.*more below")
    jvm.kill()
    terminal.wait_for(r"\x1b\[31m[^\n]*Killed, \d+ s ago", "-e")

    terminal.run("resize-window", "-x", "120", "-y", "50")
    terminal.run("send-keys", "q")
    terminal.assert_given_back()


def test_it_shows_the_stacks_of_a_pool(cleanup, tmp_path):
    terminal = cleanup(Terminal(tmp_path, f"--target.pid={cleanup(Shop()).pid}"))
    terminal.wait_for("Shop.*s stacks")
    terminal.run("send-keys", "s")
    terminal.wait_for(r"Deadlock: .*Most are at\nclerk +5 +5 lock +Shop.book:\d+")
    terminal.run("send-keys", "Enter")
    terminal.wait_for(r"5 threads of clerk.*held by auditor\n +at Shop.book\(Shop.java:\d+\)")
    terminal.run("send-keys", "Left", "Left")
    terminal.wait_for(r"Service +State")


@pytest.mark.parametrize("key, kind", [("C-c", "xterm"), ("C-\\", "no-such")])
def test_an_interrupt_gives_the_terminal_back(key, kind, cleanup, tmp_path):
    terminal = cleanup(Terminal(tmp_path, NO_JVM, variables=[f"TERM={kind}"]))
    terminal.wait_for("No JVM in sight.*q quit")
    terminal.run("send-keys", key)
    terminal.assert_given_back()


def test_the_shell_has_the_terminal_while_it_is_suspended(cleanup, tmp_path):
    terminal = cleanup(Tmux(tmp_path, "exec env PS1='ready> ' dash -i"))  # dash mends no modes by itself
    terminal.wait_for("ready>")
    terminal.run("send-keys", shlex.join([BINARY, "top", NO_JVM]), "Enter")
    terminal.wait_for("No JVM in sight.*q quit")
    terminal.run("send-keys", "C-z")
    terminal.wait_for("Stopped.*ready>")
    terminal.run("send-keys", "bg; stty -a", "Enter")
    assert " icanon " in terminal.wait_for(r" echo .*ready>")
    terminal.wait_until_held_by("the shell")

    terminal.run("resize-window", "-x", "100", "-y", "30")
    terminal.run("send-keys", "fg", "Enter")
    terminal.wait_for(r"\Ajvmpulse [^\n]*\nNo JVM in sight[^\n]*\n{28}Up/Down[^\n]*\n\Z")
    terminal.wait_until_held_by("top")
    terminal.run("send-keys", "q")
    terminal.wait_until_held_by("the shell")


def test_once_prints_plain_text_or_json(two_targets):
    flags, jvm = two_targets
    runs = [
        subprocess.Popen([BINARY, "top", "--duration=2s", *flags, *more], stdout=subprocess.PIPE, text=True)
        for more in (["--once", "shop"], ["--json"], ["payments"])
    ]
    text, status, _ = (run.communicate()[0] for run in runs)
    assert [run.returncode for run in runs] == [0, 0, 3]
    assert re.search(rf"Service +State.*a-sleeper.*\(shop\): pid {jvm.pid}.*Busiest threads", text, re.DOTALL)
    assert "\x1b" not in text
    assert {target["name"] for target in json.loads(status)["targets"]} == {"shop", "a-sleeper"}


def test_a_dumb_terminal_gets_one_plain_print(cleanup, tmp_path):
    terminal = cleanup(Terminal(tmp_path, NO_JVM, "--duration=1s", variables=["TERM=dumb"]))
    terminal.wait_for("No JVM in sight.*status 3")


def test_it_needs_no_size_and_ends_with_its_terminal(cleanup):
    ours, theirs = os.openpty()
    top = cleanup(Child([BINARY, "top", NO_JVM], stdin=theirs, stdout=theirs, env={}))
    os.close(theirs)
    with open(ours, "rb", buffering=0) as terminal:
        drawn = b""
        while b"q quit" not in drawn:
            drawn += terminal.read(4096)
    assert re.search(rb"\x1b\[24;1H[^H]*q quit", drawn)
    assert top.process.wait(60) == 0
