"""Locks, thread names, direct memory and the compiler, where they are hard to read. See Troubles.java."""

import json
import subprocess

import pytest

from jdks import class_path_of, tool_of
from programs import Program, compile_programs, eventually, runtimes


@pytest.fixture(scope="module")
def programs(tmp_path_factory):
    return compile_programs(tmp_path_factory.mktemp("programs"), ["Troubles"])


@pytest.fixture
def start(cleanup, programs):
    def start_program(runtime, *commands, options=(), jars=()):
        class_path = ":".join([str(programs), *jars])
        jvm = cleanup(Program(class_path, runtime, "Troubles", options=["-XX:TieredStopAtLevel=1", *options]))
        for command in commands:
            jvm.ask(command)
        return jvm
    return start_program


@pytest.fixture
def watch(start_exporter):
    def start_watching(jvm, memory="--read-memory"):
        return start_exporter(memory, f"--target.pid={jvm.pid}", "--sample.interval=250ms")
    return start_watching


def pools_of(page):
    return {labels["pool"]: count for labels, count in page.series("threads")}


def direct_share(page):
    return page.value("resource_utilization_ratio", resource="direct_memory")


@pytest.mark.parametrize("runtime", runtimes("17-G1", "27-G1"))
def test_no_secret_in_a_threads_name_comes_out(start, watch, runtime):
    jvm = start(runtime, "requests")
    reading, not_reading = watch(jvm), watch(jvm, "--no-read-memory")
    for exporter in (reading, not_reading):
        exporter.wait_for(lambda page: page.series("threads"), "the pools")
    jvm.ask("serve")
    reading.wait_for(lambda page: page.value("finding", finding="deadlock")
                     and page.value("executor_busy_workers", pool="shop-worker") == 4
                     and pools_of(page).get("shop-worker") == 4, "the deadlock and the busy pool")
    for exporter in (reading, not_reading):
        status = exporter.get("/api/v1/status")
        assert json.loads(status)["targets"]
        for text in (exporter.scrape().text, str(status), exporter.log()):
            assert "hush" not in text and "10.9.8" not in text


def test_threads_named_after_a_connection_or_an_id_make_one_pool_of_each_kind(start, watch):
    exporter = watch(start("17-G1", "ids"))
    exporter.wait_for(lambda page: pools_of(page).items() >= {"RMI TCP Connection": 8, "job": 8}.items(),
                      "both pools")


def test_shenandoahs_threads_on_jdk_27_have_the_role_gc(start, watch):
    page = watch(start("27-Shenandoah")).wait_for(lambda page: page.series("thread_states"), "the states")
    roles = {labels["role"] for labels, _ in page.series("threads") if labels["pool"].startswith("Shen")}
    assert roles == {"gc"}


def test_threads_in_trylock_are_no_deadlock(start, watch):
    jvm = start("21-G1", "timeouts")
    exporter = watch(jvm)
    page = exporter.wait_for(
        lambda page: (page.value("thread_blocked_seconds_total", pool="patient") or 0) > 2 * 3,
        "a wait twice as long as a deadlock must stand")
    assert page.value("deadlocked_threads") == 0


@pytest.mark.parametrize("runtime", runtimes("17-Z", "21-Z+ZGenerational", "27-Z"))
def test_zgc_hides_no_executor_lock_or_buffer(start, watch, runtime):
    if "-Z" not in runtime or runtime.startswith("11"):
        pytest.skip("needs a ZGC that says where it has moved objects")
    jvm = start(runtime, "saturate", "direct", "cross platform platform lock lock", "gc")
    exporter = watch(jvm)
    for buffers in (1, 2, 3):
        jvm.ask("gc")

        def check():
            page = exporter.scrape()
            assert page.value("executor_queued_tasks", pool="shop-worker") == 5
            assert page.value("deadlocked_threads") == 2
            assert page.value("buffer_pool_used_bytes", pool="direct") == buffers << 20
            assert direct_share(page) == buffers / 128
        eventually(check)
        jvm.ask("direct")


def test_deadlocks_of_virtual_threads_are_never_ruled_out_and_healthy_ones_are_checked(start, watch):
    kinds = [("25-G1", "virtual executor lock lock"), ("25-Z", "executor executor monitor monitor"),
             ("27-G1", "platform virtual monitor monitor"), ("21-G1", "virtual platform monitor lock")]
    healthy = watch(start("25-G1", "virtual"))
    stuck = {kind: watch(start(runtime, f"cross {kind}")) for runtime, kind in kinds}
    for kind, exporter in stuck.items():
        def is_settled(page):
            assert page.value("deadlocked_threads") != 0, kind
            assert healthy.scrape().reason("java_threads") in (None, "none", "first_sample")
            is_unchecked = page.reason("java_threads") == "virtual_threads_unchecked"
            return is_unchecked or page.value("deadlocked_threads")
        exporter.wait_for(is_settled, f"a verdict on {kind}")
    healthy.wait_for(lambda page: page.value("deadlocked_threads") == 0, "the healthy JVM to be checked")


@pytest.mark.parametrize("runtime, version, options, counts_itself", [
    ("25-G1", "4.2.21.Final", ["--enable-native-access=ALL-UNNAMED"], True),
    ("25-G1", "4.2.21.Final", [], False),  # it then takes the JDK's buffers
    ("8-Parallel", "4.1.118.Final", [], True)])
def test_direct_memory_is_what_netty_holds(start, watch, runtime, version, options, counts_itself):
    jars = [class_path_of(f"io.netty:netty-buffer:{version}")]
    jvm = start(runtime, options=["-XX:MaxDirectMemorySize=200m", *options], jars=jars)
    exporter = watch(jvm)
    exporter.wait_for(lambda page: page.series("buffer_pool_used_bytes"), "the JDK's buffers")
    counted = int(jvm.ask("netty 150")[-1])
    assert counted == (150 << 20 if counts_itself else 0)
    page = exporter.wait_for(lambda page: page.value("buffer_pool_used_bytes", pool="netty") == counted
                             and direct_share(page) == pytest.approx(150 / 200), "Netty's buffers")
    assert page.value("buffer_pool_max_bytes", pool="netty") == 200 << 20


def test_a_compiler_that_is_off_for_good_is_found_and_one_that_never_ran_is_not(start, watch):
    # In a segment of their own the interpreter's adapters keep their room, so the JVM lives on.
    cache = ["-XX:+SegmentedCodeCache", "-XX:ReservedCodeCacheSize=10m", "-XX:NonNMethodCodeHeapSize=8m"]
    jvm = start("17-G1", "compile", options=["-Xcomp", "-XX:-UseCodeCacheFlushing", *cache])
    jcmd = [tool_of(17, "jcmd"), "-J-XX:TieredStopAtLevel=1", str(jvm.pid)]
    theirs = subprocess.check_output([*jcmd, "Compiler.codecache"], text=True)
    assert "compilation: disabled" in theirs
    watch(jvm).wait_for(lambda page: page.value("compiler_disabled") == 1
                        and page.value("finding", finding="compiler_disabled"), "the finding")
    interpreted = watch(start("17-G1", "compile", options=["-Xint"]))
    page = interpreted.wait_for(lambda page: page.value("compiler_disabled") == 0, "the compiler's state")
    assert not page.value("finding", finding="compiler_disabled")
