"""`jvmpulse threads` and `jvmpulse profile`."""

import errno
import json
import os
import re
import subprocess

import pytest

from harness import BINARY, Child, wait_for
from jdks import tool_of
from seccomp import refusing
from stacks.shop import MARKUP, Shop, holds_secret, run
from vm.programs import eventually


@pytest.fixture(scope="module")
def shop():
    with Shop() as running:
        yield running


def output_of(*arguments, **options):
    result = run(*arguments, **options)
    assert result.returncode == 0, result.stderr
    assert not holds_secret(result.stdout) and not holds_secret(result.stderr)
    return result.stdout.decode(errors="replace")


def refusal_of(*arguments, **options):
    result = run(*arguments, **options)
    assert not result.stdout
    return result.returncode, result.stderr.decode()


def comparable(dump):
    """The entries of the shop's threads, without what only the JVM prints: modules, times and addresses."""
    dump = re.sub(r"\(java\.base@[^/]*/", "(", dump)
    dump = re.sub(r"(\$\$Lambda)[^.\n]*", r"\1", dump)
    dump = re.sub(
        r" \[\d+\]| os_prio=.*? nid=\S+| tid=\S+ nid=\S+| +\[0x\w+\]$", "", dump, flags=re.MULTILINE
    )
    return sorted(
        re.findall(r'^"(?:auditor|clerk-\d|cashier|left|right)" #.*?\n\n', dump, re.MULTILINE | re.DOTALL)
    )


def test_text_has_the_form_of_thread_print(shop):
    theirs = subprocess.check_output([tool_of(21, "jcmd"), str(shop.pid), "Thread.print"], text=True)
    ours = output_of("threads", shop.pid)
    assert len(comparable(theirs)) == 9 and comparable(ours) == comparable(theirs)
    assert re.match(r"\d{4}-\d\d-\d\d [\d:]{8}\nFull thread dump ", ours)
    for dump in (theirs, ours):
        assert re.search(
            r'Found one Java-level deadlock:\n=+\n"(left|right)":\n  waiting to lock monitor 0x\w+ '
            r'\(object 0x\w+, a java.lang.Object\),\n  which is held by "(right|left)"',
            dump,
        )
        assert "\nFound 1 deadlock.\n" in dump
    assert (
        len(
            re.findall(r"#\d+ virtual .*\n.*\n.*: parked\n(?:\t.*\n)*\tat Shop.browse\(Shop.java:\d+\)", ours)
        )
        == 3
    )


def test_grouped_and_json_tell_who_waits_for_whom(shop):
    grouped = output_of("threads", shop.pid, "--format=grouped")
    assert re.search(
        r"\n5 threads of clerk: lock, at Shop.book:\d+\n.*and 2 more\n"
        r"  Waiting for: Shop\$Ledger held by auditor\n",
        grouped,
    )
    assert "3 virtual threads" in grouped and "Deadlock: " in grouped

    dump = json.loads(output_of("threads", shop.pid, "--format=json"))
    threads = {thread["name"]: thread for thread in dump["threads"]}
    wait = threads["clerk-1"]["waits_for"]
    assert (wait["kind"], wait["owner"]) == ("monitor", threads["auditor"]["id"])
    assert [held["lock"] for held in threads["auditor"]["holds"]] == [wait["lock"]]
    assert dump["groups"][threads["clerk-1"]["group"]]["frames"][0]["method"] == "book"
    assert sorted(*dump["deadlocks"]) == [threads["left"]["id"], threads["right"]["id"]]
    assert dump["pid"] == shop.pid and dump["virtual_threads"]["count"] == 3 and MARKUP in threads


def test_a_running_thread_is_sampled_or_the_missing_right_is_named(shop):
    def pricer(**options):
        return re.search(r'"pricer".*?\n\n', output_of("threads", shop.pid, **options), re.DOTALL)[0]

    def is_sampled():
        assert re.search(r"Sampled: .*\n(\tat .*\n)*\tat Shop\.", pricer())

    without_right = refusing("perf_event_open", errno.EPERM)

    def names_the_right():
        assert re.search(
            r"No stack \(thread_runs\): The thread runs.*seccomp", pricer(prefix=without_right)
        )

    with shop.working():
        eventually(is_sampled)
        eventually(names_the_right)
        blind = run("profile", shop.pid, "--duration=300ms", "--format=collapsed", prefix=without_right)
    assert b"seccomp" in blind.stderr and b"Shop." not in blind.stdout


@pytest.mark.parametrize("kind", ["cpu", "wall"])
def test_each_format_of_a_profile_has_the_code_and_not_its_data(shop, kind):
    def profile(form):
        return output_of("profile", shop.pid, "--duration=500ms", f"--kind={kind}", f"--format={form}")

    def check():
        text = profile("text")
        assert re.search(r"\d% +[\d.]+ s +\[pricer\]", text) and "DebugNonSafepoints" in text
        collapsed = profile("collapsed")
        assert all(re.fullmatch(r"\[.*\];.* [1-9]\d*", line) for line in collapsed.splitlines())
        assert re.search(r"^\[pricer\];java.lang.Thread.run;.*Shop\.", collapsed, re.MULTILINE)
        assert (";Shop.book " in collapsed) == (kind == "wall")
        assert '"Shop.lambda$start$0"' in profile("html")
        assert profile("pprof").startswith("\x1f")

    with shop.working():
        eventually(check)


def test_a_name_must_fit_one_jvm(shop, cleanup, tmp_path):
    sleepers = [cleanup(Child(["sleep", "600"])).pid for _ in range(2)]
    config = tmp_path / "jvmpulse.yml"
    rules = [{"pid": pid, "name": f"sleeper-{number}"} for number, pid in enumerate(sleepers)]
    config.write_text(json.dumps({"target": {"pid": [shop.pid, *sleepers], "rules": rules}}))
    flag = f"--config.file={config}"
    assert output_of("threads", "Shop", flag, "--format=grouped").startswith(f"Shop (pid {shop.pid}): ")
    status, message = refusal_of("threads", "sleep", flag)
    assert status == 3 and all(f"(pid {pid})" in message for pid in sleepers)
    status, message = refusal_of("profile", "shpo\x1b[2J", flag)
    assert status == 3 and f"Shop (pid {shop.pid})" in message and "\x1b" not in message


@pytest.mark.parametrize("command", ["threads", "profile"])
def test_what_cannot_be_read_is_refused_with_its_cause(shop, cleanup, command):
    sleeper = cleanup(Child(["sleep", "600"]))
    status, message = refusal_of(command, sleeper.pid)
    assert status == 1 and "not a JVM" in message
    sleeper.kill()
    status, message = refusal_of(command, sleeper.pid)
    assert status == 3 and f"has the pid {sleeper.pid}" in message
    status, message = refusal_of(command, min(set(os.listdir(f"/proc/{shop.pid}/task")) - {str(shop.pid)}))
    assert status == 3 and "number of a thread" in message
    status, message = refusal_of(command, shop.pid, "--format=yaml")
    assert status == 2 and "text" in message


def test_another_user_is_told_which_right_is_missing(shop):
    if os.geteuid() != 0:
        pytest.skip("needs root, to become another user")
    with open(BINARY) as binary:  # whose folder may be closed to that user
        result = subprocess.run(
            [f"/proc/self/fd/{binary.fileno()}", "threads", str(shop.pid)],
            user=65534,
            group=65534,
            extra_groups=[],
            pass_fds=[binary.fileno()],
            capture_output=True,
            text=True,
            cwd="/",
        )
    assert result.returncode == 1 and "SYS_PTRACE" in result.stderr and not result.stdout


def test_a_full_disk_and_a_terminal_are_refused(shop):
    with open("/dev/full", "w") as full:
        status, message = refusal_of("threads", shop.pid, stdout=full)
    assert status == 1 and "disk is full" in message
    ours, theirs = os.openpty()
    with open(ours), open(theirs) as terminal:
        status, message = refusal_of("profile", shop.pid, "--format=pprof", stdout=terminal)
    assert status == 2 and "> profile.pb.gz" in message


def test_a_profile_ends_with_its_jvm(cleanup):
    jvm = cleanup(Shop())
    command = cleanup(Child([BINARY, "profile", jvm.pid, "--duration=5m"], stderr=subprocess.PIPE))
    wait_for(lambda: len(os.listdir(f"/proc/{command.pid}/task")) > 1, "the slow lane")
    jvm.kill()
    assert "has ended" in command.process.communicate(timeout=60)[1] and command.process.returncode == 1
