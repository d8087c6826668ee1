"""Why a real JVM ended, live and from the files that it left. The drill has every way of ending."""

import contextlib
import errno
import os
import pwd
import signal
import subprocess
import uuid
from pathlib import Path

import pytest

from harness import BINARY, ROOT, Cgroup, Child, wait_for
from jdks import java_of
from namespaces import as_first_process
from seccomp import refusing


@pytest.fixture(scope="module")
def ending_classes(tmp_path_factory):
    folder = tmp_path_factory.mktemp("ending")
    source = ROOT / "tests" / "drill" / "Ending.java"
    subprocess.run(["javac", "--release", "8", "-Xlint:-options", "-d", folder, source], check=True)
    return folder


@pytest.fixture
def start_ending(cleanup, ending_classes, tmp_path):
    def start(version, *options, prefix=(), stderr=subprocess.DEVNULL):
        collector = [] if any(option.endswith("GC") for option in options) else ["-XX:+UseSerialGC"]
        command = [*prefix, "prlimit", "--core=0", java_of(version), "-Xmx16m", *collector, *options,
                   "-Dkey=Hunter2", "-cp", ending_classes, "Ending", "--password", "Hunter2"]
        jvm = cleanup(Child(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=stderr,
                            cwd=tmp_path, env={**os.environ, "USERNAME": "Hunter2"}))
        assert jvm.process.stdout.readline() == "ready\n"
        return jvm
    return start


@pytest.fixture
def watch(start_exporter):
    def start(jvm, **options):
        exporter = start_exporter(f"--target.pid={jvm.pid}", "--sample.interval=200ms", **options)
        exporter.wait_for(lambda page: page.value("process_cpu_usage_cores") is not None, "two samples")
        return exporter
    return start


@contextlib.contextmanager
def held_still(exporter):
    """So that the JVM's parent clears up after it before jvmpulse looks, as a runtime mostly does."""
    exporter.process.send_signal(signal.SIGSTOP)
    try:
        os.waitid(os.P_PID, exporter.pid, os.WSTOPPED | os.WEXITED | os.WNOWAIT)
        yield
    finally:
        exporter.process.send_signal(signal.SIGCONT)


def verdict_of(exporter):
    return exporter.wait_for_log(r"ended after \d+ s \((\w+)\)\. (.*) Last findings").groups()


def end(jvm, way):
    if isinstance(way, str):
        print(way, file=jvm.process.stdin, flush=True)
    else:
        jvm.process.send_signal(way)


def replay(path):
    text = subprocess.run([BINARY, "replay", path], text=True, capture_output=True, check=True).stdout
    assert "Hunter2" not in text and "No pauses" not in text
    return text


@pytest.mark.parametrize("version, way, reason, evidence", [
    (17, signal.SIGTERM, "orderly", "as after SIGTERM"),
    (21, signal.SIGKILL, "killed", "ended by SIGKILL"),
    (8, "heap", "out_of_memory_error", "status 1"),
    (25, "segv", "crash", "reports SIGSEGV"),
])
def test_an_end_is_counted_and_logged(start_ending, start_exporter, version, way, reason, evidence):
    jvm = start_ending(version)
    exporter = start_exporter(f"--target.pid={jvm.pid}", "--sample.interval=200ms")
    page = exporter.wait_for(lambda page: page.value("heap_used_bytes"), "the target and its heap")
    assert page.value("target_exits_total", target="Ending", reason=reason) == 0
    end(jvm, way)  # it stays a zombie, which tells its status on any kernel
    page = exporter.wait_for(lambda page: page.value("target_exits_total"), "the exit")
    assert page.value("target_exits_total", target="Ending", reason=reason) == 1, exporter.log()
    exporter.wait_for_log(
        rf"Ending: .*\({reason}\)\. .*{evidence}.* Last findings: .* Last figures: heap \d+ of"
    )
    assert "Hunter2" not in exporter.log() + page.text + exporter.get("/api/v1/status")


@pytest.mark.parametrize("version, collector", [(17, "G1"), (25, "Z")])
def test_a_crash_for_lack_of_memory_with_its_report_on_a_pipe(start_ending, watch, version, collector):
    jvm = start_ending(version, f"-XX:+Use{collector}GC", "-XX:+CrashOnOutOfMemoryError",
                       "-XX:+ErrorFileToStdout")
    exporter = watch(jvm)
    end(jvm, "array")
    assert "OutOfMemory encountered" in jvm.process.stdout.buffer.read().decode(errors="replace")
    assert verdict_of(exporter)[0] == "out_of_memory_error", exporter.log()


@pytest.mark.parametrize("way, reason", [("array", "out_of_memory_error"), ("segv", "crash")])
def test_a_report_on_standard_error_needs_no_exit_status(start_ending, watch, tmp_path, way, reason):
    with open(tmp_path / "output", "w") as output:
        jvm = start_ending(17, "-XX:+CrashOnOutOfMemoryError", "-XX:+ErrorFileToStderr", stderr=output)
    exporter = watch(jvm, prefix=refusing("pidfd_open", errno.ENOSYS))
    with held_still(exporter):
        end(jvm, way)
        jvm.process.wait()
    assert verdict_of(exporter)[0] == reason, exporter.log()


@pytest.mark.parametrize("version, collector", [(17, "Serial"), (21, "G1")])
def test_a_full_metaspace_with_no_output_to_read(start_ending, watch, version, collector):
    jvm = start_ending(version, f"-XX:+Use{collector}GC", "-Xmx64m", "-XX:MaxMetaspaceSize=6m")
    exporter = watch(jvm)
    end(jvm, "metaspace")
    reason, evidence = verdict_of(exporter)
    assert reason == "out_of_memory_error" and "metaspace was full" in evidence, evidence


@pytest.fixture
def few_threads(cleanup):
    """A prefix for a command that may have 60 threads."""
    mount = Path("/sys/fs/cgroup")
    cgroup = (mount / "pids" if (mount / "pids").is_dir() else mount) / f"jvmpulse-test-{os.getpid()}-pids"

    @contextlib.contextmanager
    def made():
        cgroup.mkdir()
        try:
            (cgroup / "pids.max").write_text("60")
            yield ["sh", "-c", f'echo $$ > {cgroup}/cgroup.procs && exec "$@"', "sh"]
        finally:
            wait_for(lambda: not (cgroup / "cgroup.procs").read_text(), "the cgroup to empty")
            cgroup.rmdir()
    try:
        return cleanup(made())
    except OSError as error:
        pytest.skip(f"needs the right to make a cgroup: {error}")


def test_a_lack_of_threads_between_two_samples(few_threads, start_ending, watch):
    jvm = start_ending(17, prefix=few_threads)
    exporter = watch(jvm)
    with held_still(exporter):
        end(jvm, "threads")
        assert os.waitid(os.P_PID, jvm.pid, os.WEXITED | os.WNOWAIT).si_status == 1
    reason, evidence = verdict_of(exporter)
    assert reason == "out_of_memory_error" and "limit of threads" in evidence, evidence


def test_a_quoted_error_is_no_reason(start_ending, watch, tmp_path):
    with open(tmp_path / "output", "w") as output:
        jvm = start_ending(17, stderr=output)
    exporter = watch(jvm)
    end(jvm, "quote")
    assert verdict_of(exporter) == ("orderly", "It exited with status 1.")
    assert "java.lang.OutOfMemoryError" in (tmp_path / "output").read_text()


def test_a_stop_with_a_full_heap_and_no_status_is_unknown(start_ending, watch):
    jvm = start_ending(17)
    exporter = watch(jvm, prefix=refusing("pidfd_open", errno.ENOSYS))
    end(jvm, "fill")
    assert jvm.process.stdout.readline() == "full\n"
    with held_still(exporter):
        end(jvm, signal.SIGTERM)
        assert jvm.process.wait() == 143
    reason, evidence = verdict_of(exporter)
    assert reason == "unknown" and "heap was full" in evidence, evidence


@pytest.mark.quiet  # the kill may be counted where another test's JVM would be taken for its victim
def test_an_oom_kill_whose_cgroup_goes_with_it(start_ending, watch):
    with contextlib.ExitStack() as container:
        try:
            cgroup = container.enter_context(Cgroup(f"jvmpulse-test-{os.getpid()}-kill", 2, memory=96 << 20))
        except OSError as error:
            pytest.skip(f"needs the right to make a cgroup: {error}")
        jvm = container.enter_context(start_ending(17, "-XX:MaxDirectMemorySize=1g", prefix=cgroup.prefix))
        exporter = watch(jvm)
        with held_still(exporter):
            end(jvm, "native")
            assert jvm.process.wait() == -signal.SIGKILL
            container.close()
    reason, evidence = verdict_of(exporter)
    assert reason == "oom_kill" and "Its cgroup" in evidence, evidence


def test_status_0_is_a_restart_loop_only_for_a_containers_main_process(start_ending, start_exporter):
    container = as_first_process()
    tag = f"-Dtest={uuid.uuid4().hex}"
    exporter = start_exporter(f"--target.match=^\\S*java .*{tag}", "--sample.interval=200ms",
                              "--target.names=service")
    for life in range(4):
        jvms = {name: start_ending(17, tag, f"-Dotel.service.name={name}", prefix=prefix)
                for name, prefix in (("job", ()), ("service", container))}
        exporter.wait_for(lambda page: len(page.series("target_info", vm="hotspot")) == 2, "both")
        if life == 3:
            break
        for jvm in jvms.values():
            end(jvm, "return")
        exporter.wait_for(lambda page: page.value("target_exits_total") == 2 * life + 2, "their exits")
        # Only now: an older kernel tells the status of a zombie alone.
        assert [jvm.process.wait() for jvm in jvms.values()] == [0, 0]
    page = exporter.wait_for(lambda page: page.value("finding", finding="restart_loop", target="service"),
                             "the finding")
    assert page.value("target_exits_total", target="job") == 3
    assert not page.value("finding", finding="restart_loop", target="job")


def test_replay_of_a_crash_report(start_ending, tmp_path):
    jvm = start_ending(17)
    end(jvm, "segv")
    jvm.process.wait()
    report = tmp_path / f"hs_err_pid{jvm.pid}.log"
    assert "Hunter2" in report.read_text(errors="replace")
    assert "SIGSEGV in V [libjvm.so" in replay(report)


def test_replay_of_the_counters_that_a_killed_jvm_left(start_ending, tmp_path):
    jvm = start_ending(17)
    user = pwd.getpwuid(os.geteuid()).pw_name
    with Path(f"/tmp/hsperfdata_{user}/{jvm.pid}").open("rb") as counters:  # the next JVM will remove it
        jvm.kill()
        (tmp_path / "left").write_bytes(counters.read())
    text = replay(tmp_path / "left")
    assert "it was killed" in " ".join(text.split()) and "of 16 MiB" in text
