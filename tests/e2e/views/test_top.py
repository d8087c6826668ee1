"""`jvmpulse top`, in a pseudo-terminal whose screen tmux reads."""

import json
import os
import re
import shlex
import subprocess

import pytest

from harness import BINARY, Child, wait_for
from stacks.shop import Shop


class Terminal:
    """A tmux server of its own, in which a shell runs `top` and then says how it ended."""

    def __init__(self, folder, *flags):
        self.tmux = ["tmux", "-u", "-f", "/dev/null", "-S", str(folder / "tmux")]
        command = f"trap : INT; {shlex.join([BINARY, 'top', *flags])}; echo status $?; stty -a; sleep 600"
        self.run("new-session", "-d", "-x", "120", "-y", "50", "sh", "-c", command)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.run("kill-server")

    def run(self, *arguments):
        return subprocess.check_output([*self.tmux, *arguments], text=True)

    def wait_for(self, pattern):
        return wait_for(lambda: re.search(pattern, self.run("capture-pane", "-p"), re.DOTALL), pattern).string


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
    terminal.wait_for(r"Killed, \d+ s ago")

    terminal.run("resize-window", "-x", "120", "-y", "50")
    terminal.run("send-keys", "q")
    assert " icanon " in terminal.wait_for(r"status 0.* echo ")


def test_it_shows_the_stacks_of_a_pool(cleanup, tmp_path):
    terminal = cleanup(Terminal(tmp_path, f"--target.pid={cleanup(Shop()).pid}"))
    terminal.wait_for("Shop.*s stacks")
    terminal.run("send-keys", "s")
    terminal.wait_for(r"Deadlock: .*Most are at\nclerk +5 +5 lock +Shop.book:\d+")
    terminal.run("send-keys", "Enter")
    terminal.wait_for(r"5 threads of clerk.*held by auditor\n +at Shop.book\(Shop.java:\d+\)")
    terminal.run("send-keys", "Left", "Left")
    terminal.wait_for(r"Service +State")


def test_an_interrupt_gives_the_terminal_back(cleanup, tmp_path):
    terminal = cleanup(Terminal(tmp_path, "--target.match=^no such process$"))
    terminal.wait_for("No JVM in sight")
    terminal.run("send-keys", "C-c")
    assert " icanon " in terminal.wait_for(r"status 0.* echo ")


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


def test_an_unknown_terminal_is_refused_with_a_way_out():
    ours, theirs = os.openpty()
    with open(ours), open(theirs) as terminal:
        result = subprocess.run(
            [BINARY, "top", "--target.match=^no such process$"],
            stdin=terminal,
            stdout=terminal,
            stderr=subprocess.PIPE,
            text=True,
            env={**os.environ, "TERM": "no-such"},
            timeout=60,
        )
    assert result.returncode == 1 and "--once" in result.stderr
