"""`jvmpulse check`: each cause of a missing source is reproduced on a real JVM."""

import errno
import os
import pwd
import re
import shutil
import subprocess
import tempfile
from pathlib import Path

import pytest

from harness import BINARY, ROOT, wait_for
from jdks import java_of
from seccomp import refusing

NOBODY = 65534
NO_PROCESS = "--target.match=^no such process$"
OPENJ9_LOG = ROOT / "tests" / "fuzz" / "seeds" / "openj9_xml" / "gencon.xml"
needs_root = pytest.mark.skipif(os.geteuid() != 0, reason="needs root, to change user")
needs_namespaces = pytest.mark.skipif(subprocess.call(["unshare", "--mount", "true"]) != 0,
                                      reason="needs the right to make namespaces")


def as_user(uid, gid):
    return ["setpriv", f"--reuid={uid}", f"--regid={gid}", "--clear-groups"]


@pytest.fixture(scope="module")
def check():
    """Runs a copy of the binary that every user can reach, and returns all that it printed."""
    def run(*flags, prefix=(), status=0, duration="50ms"):
        done = subprocess.run([*prefix, binary, "check", f"--duration={duration}", *flags], text=True,
                              stdout=subprocess.PIPE, stderr=subprocess.STDOUT, timeout=60, cwd="/")
        assert done.returncode == status, done.stdout
        assert not re.search(r"Fix: .*(?<!\S)-[-X]\S*[.,;:)]\s", done.stdout), "punctuation sticks to a flag"
        return done.stdout

    with tempfile.TemporaryDirectory() as folder:
        os.chmod(folder, 0o755)
        binary = shutil.copy(BINARY, folder)
        yield run


def problems(text):
    """Each problem's entry, by its reason."""
    entries = re.finditer(r"^  (?:unavailable|failed) .*\((\w+)\)\n(?: {15}.*\n)+", text, re.MULTILINE)
    return {entry[1]: entry[0] for entry in entries}


def topics(text, opening):
    """What the verdict's sentences with that opening list."""
    lists = re.findall(rf"^  {opening}: ([^.]*)\.", text, re.MULTILINE)
    return {topic for listed in lists for topic in listed.split("; ")}


def advised_flag(entry, start):
    return re.search(rf"Fix: .*?({re.escape(start)}\S*)", entry)[1]


@pytest.mark.parametrize("options, reason, flag_start", [
    ([], "no_gc_log", "-Xlog:"),
    (["-Xlog:gc"], "gc_log_on_stdout", "-Xlog:"),
    (["-Xlog:gc:file=/dev/null::filecount=0"], "gc_log_is_pipe", "-Xlog:"),
    (["-Xlog:gc:own.log", "-XX:+PerfDisableSharedMem"], "hsperfdata_not_shared", "-XX:-"),
])
def test_the_advised_flag_mends_the_cause(check, start_jvm, tmp_path, options, reason, flag_start):
    jvm = start_jvm("pool=idle:1:0", options=options, cwd=tmp_path)
    found = problems(check(f"--target.pid={jvm.pid}", "--no-read-memory"))
    assert list(found) == [reason]
    remedy = advised_flag(found[reason], flag_start)
    mended = start_jvm("pool=idle:1:0", options=[*options, remedy], cwd=tmp_path)
    text = check(f"--target.pid={mended.pid}", "--no-read-memory")
    for log in Path("/tmp").glob(f"gc-uid*-{mended.pid}.log"):
        log.unlink()
    assert not problems(text)
    assert re.search(r"ok +.*hsperfdata\n +ok +GC log: .*/(own|gc-uid\d+-\d+)\.log\n", text)


def test_the_advised_flag_adds_the_missing_log_detail(check, start_jvm, tmp_path):
    def check_after_many_pauses(log_flag):
        jvm = start_jvm("garbage=100", options=["-Xmn4m", log_flag], cwd=tmp_path)
        wait_for(lambda: sum(jvm.report()["collections"].values()) > 12, "a dozen pauses")
        jvm.rest()
        return check(f"--target.pid={jvm.pid}")

    entry = problems(check_after_many_pauses("-Xlog:gc:file=terse.log"))["too_little_log_detail"]
    assert "g1_model" in entry
    assert not problems(check_after_many_pauses(advised_flag(entry, "-Xlog:")))


@needs_namespaces
def test_a_tmp_that_cannot_be_written(check, start_jvm):
    read_only_tmp = ["unshare", "--mount", "sh", "-c", 'mount -o bind,ro /tmp /tmp && exec "$@"', "sh"]
    jvm = start_jvm("pool=idle:1:0", prefix=read_only_tmp)
    flag = f"--target.pid={jvm.pid}"
    assert "emptyDir" in problems(check(flag, "--no-read-memory"))["hsperfdata_not_created"]
    assert list(problems(check(flag))) == ["no_gc_log"]


def test_no_advice_on_counters_that_were_deleted_but_are_in_memory(check, start_jvm):
    jvm = start_jvm("pool=idle:1:0")
    os.unlink(f"/tmp/hsperfdata_{pwd.getpwuid(os.getuid()).pw_name}/{jvm.pid}")
    assert "hsperfdata_deleted" in problems(check(f"--target.pid={jvm.pid}", "--no-read-memory"))
    assert list(problems(check(f"--target.pid={jvm.pid}"))) == ["no_gc_log"]


def test_counters_that_are_switched_off(check, start_jvm):
    jvm = start_jvm("pool=idle:1:0", options=["-XX:-UsePerfData", "-Dpassword=hunter2"])
    text = check(f"--target.pid={jvm.pid}")
    assert "Remove -XX:-UsePerfData" in problems(text)["hsperfdata_off"]
    assert "hunter2" not in text


@needs_root
def test_a_uid_without_a_passwd_entry(check, start_jvm):
    uid = min(set(range(50000, 51000)) - {user.pw_uid for user in pwd.getpwall()})
    jvm = start_jvm("pool=idle:1:0", prefix=as_user(uid, uid), cwd="/")
    text = check(f"--target.pid={jvm.pid}", "--no-read-memory", prefix=as_user(uid, uid))
    entry = problems(text)["no_passwd_entry"]
    assert f"/etc/passwd has no uid {uid}" in entry and "runAsUser" in entry


@needs_root
def test_another_uid_or_gid(check, start_jvm):
    jvm = start_jvm("pool=idle:1:0", prefix=as_user(NOBODY, NOBODY), cwd="/", stderr=subprocess.STDOUT)

    def check_as(uid, gid):
        text = check(f"--target.pid={jvm.pid}", prefix=as_user(uid, gid))
        assert re.search(r"ok +threads, process CPU", text)
        return problems(text)

    for uid, gid, reason in [(1, NOBODY, "other_uid"), (NOBODY, 1, "other_gid")]:
        entry = check_as(uid, gid)[reason]
        assert "hsperfdata, GC log" in entry and f"runAsUser: {NOBODY} and runAsGroup: {NOBODY}" in entry
    assert list(check_as(NOBODY, NOBODY)) == ["no_gc_log", "output_not_in_file"]


@needs_root
def test_a_capability_that_only_the_jvm_holds(check, start_jvm):
    may_bind = [*as_user(NOBODY, NOBODY), "--inh-caps=+net_bind_service", "--ambient-caps=+net_bind_service"]
    flag = f"--target.pid={start_jvm('pool=idle:1:0', prefix=may_bind, cwd='/').pid}"
    entry = problems(check(flag, prefix=as_user(NOBODY, NOBODY)))["other_capabilities"]
    assert "NET_BIND_SERVICE" in entry and "runAsUser" not in entry
    assert re.search(r"ok +.*hsperfdata", check(flag, prefix=may_bind))


def test_jdk_8_ignores_the_launchers_variable(check, start_jvm):
    environment = {**os.environ, "JDK_JAVA_OPTIONS": "-Xlog:gc"}
    for version, reason in [(8, "no_gc_log"), (11, "gc_log_on_stdout")]:
        jvm = start_jvm("pool=idle:1:0", java=java_of(version), env=environment)
        assert f"({reason})" in check(f"--target.pid={jvm.pid}")


@pytest.mark.parametrize("error", [errno.ENOSYS, errno.EPERM])
def test_all_works_where_openat2_is_refused(check, start_jvm, tmp_path, error):
    (tmp_path / "logs").mkdir()
    (tmp_path / "link").symlink_to(tmp_path / "logs")
    jvm = start_jvm("pool=idle:1:0", options=[f"-Xlog:gc*:file={tmp_path}/link/gc.log"])
    text = check(f"--target.pid={jvm.pid}", prefix=refusing("openat2", error))
    assert re.search(r"ok +.*hsperfdata", text) and re.search(r"ok +GC log: .*/gc\.log", text), text


@needs_namespaces
def test_no_shared_process_namespace(check, start_jvm):
    start_jvm("pool=idle:1:0")
    container = ["unshare", "--pid", "--fork", "--mount-proc"]
    assert "shareProcessNamespace: true" in check(prefix=container, status=3)

    beside_pid_1 = [*container, "sh", "-c", 'unshare --mount "$@"; exit $?', "sh"]
    text = check(prefix=beside_pid_1, status=3)
    assert "Did not find a JVM" in text and "shareProcessNamespace" not in text

    hiding = [*container, "sh", "-c", 'mount -t proc -o hidepid=2 proc /proc && "$@"; exit $?', "sh"]
    assert "hidepid" in check(prefix=[*hiding, *as_user(NOBODY, NOBODY)], status=3)


def test_the_status_tells_a_bad_configuration_from_no_target(check, tmp_path):
    config = tmp_path / "jvmpulse.yml"
    config.write_text("sample:\n  intervall: 1s\n")
    assert "jvmpulse.yml:2" in check(f"--config.file={config}", status=2)
    for flag in ("--web.config.file", "--path.procfs", "--web.listen-address"):
        assert "missing" in check(f"{flag}={tmp_path}/missing", status=2)

    assert "The configuration is valid" in check(NO_PROCESS, status=3)
    assert list(problems(check(NO_PROCESS, f"--gc-log={tmp_path}/gc.log", status=3))) == ["gc_log_not_found"]
    assert "gencon (a GC log only, openj9, gencon)" in check(NO_PROCESS, f"--gc-log={OPENJ9_LOG}")


def test_a_mistyped_log_is_named_once_whether_or_not_the_jvm_has_its_own(check, start_jvm, tmp_path):
    for options in ([], [f"-Xlog:gc*:file={tmp_path}/own.log"]):
        jvm = start_jvm("pool=idle:1:0", options=options)
        text = check(f"--target.pid={jvm.pid}", f"--gc-log={tmp_path}/typo.log")
        assert "typo.log" in problems(text)["gc_log_not_found"]
        assert text.count("gc_log_not_found") == 1


def test_a_compressed_log_is_left_to_replay(check):
    entry = problems(check(NO_PROCESS, f"--gc-log={ROOT}/examples/g1.log.gz", status=3))["not_a_gc_log"]
    assert "g1.log.gz is compressed" in entry and "jvmpulse replay" in entry


def test_a_log_from_before_a_jvm_is_not_its_own_but_may_be_a_stand_ins(check, start_jvm, tmp_path):
    log = shutil.copy(OPENJ9_LOG, tmp_path)
    os.utime(log, (1, 1))
    text = check(f"--target.pid={start_jvm('pool=idle:1:0').pid}", f"--gc-log={log}")
    assert "no_gc_log" in problems(text) and "gencon (a GC log only" in text
    text = check(f"--target.pid={os.getpid()}", f"--gc-log={log}")
    assert f"GC log: {log}" in text and "a GC log only" not in text


def test_no_findings_is_said_only_of_checks_that_were_made(check, start_jvm):
    # With 87% of its descriptors in use, it takes a trend to say whether they run out.
    hoarding = ["prlimit", "--nofile=1000", "bash", "-c",
                'for _ in {1..865}; do exec {held}</dev/null; done; exec "$@"', "bash"]
    early = check(f"--target.pid={start_jvm('pool=idle:1:0', prefix=hoarding).pid}")
    # The checks that need a thread dump are on that list too, unless the first dump was quick.
    assert "file descriptors" in topics(early, "Too early for") and "too early to say" in early, early
    assert "file descriptors" not in topics(early, "Checked") and topics(early, "Checked")
    log_alone = check(NO_PROCESS, f"--gc-log={OPENJ9_LOG}", duration="4s")
    assert "Not checked: " in log_alone and log_alone.endswith("1 target, not fully checked.\n")
    assert "no findings" not in (early + log_alone).lower()


@pytest.mark.skipif(not shutil.which("strace"), reason="needs strace, to slow a system call")
def test_waits_for_a_slow_search_for_targets(check):
    slow_first_look = ["strace", "-f", "-o", "/dev/null", "-P", OPENJ9_LOG, "-e",
                       "inject=statx:delay_enter=1500ms:when=1"]
    assert "1 target" in check(NO_PROCESS, f"--gc-log={OPENJ9_LOG}", prefix=slow_first_look)


def test_shows_the_busiest_pool_and_the_finding_of_a_throttled_jvm(check, make_cgroup, start_jvm):
    cgroup = make_cgroup(2)
    jvm = start_jvm("pool=batch:2:0.9", "pool=idle:3:0", prefix=cgroup.prefix)
    cgroup.set_quota(0.1)
    cgroup.go_first()  # only now, or it would starve every other test
    text = check(f"--target.pid={jvm.pid}", duration="6s")
    assert re.search(r"CPU +0\.\d+ of 0\.1 cores \(quota\)", text)
    assert re.search(r"Busiest pools.*\n  batch +app +0\.\d+ +2 ", text)
    assert re.search(r"Finding .*\(cpu_throttled, warning(: \S+)?\)\n.*\d.*\n +Fix: ", text)
