"""Traces of the heap against the JVM's own histogram. See Heaps.java. JVMPULSE_RUNTIMES=all tries more."""

import json
import re
import subprocess
from pathlib import Path

import pytest

from harness import BINARY
from jdks import tool_of
from vm.programs import Program, compile_programs, eventually, runtimes

TRACED = [*(f"{jdk}-{collector}" for jdk in (8, 17, 25) for collector in ("G1", "Parallel", "Serial")),
          "17-Shenandoah", "25-G1+UseCompactObjectHeaders~UseCompressedOops"]
# By what fills it: the holder's path, and the class and number of its elements.
HOLDERS = {
    "map": ("static shop.Carts.open > ConcurrentHashMap > shop.Cart.items > byte[]", "shop.Cart", 9000),
    "listeners": ("shop.Bus.listeners > ArrayList > shop.Listener.state > int[]", "shop.Listener", 3000),
    "queue": ("shop.Mailer.outbox > ThreadPoolExecutor > LinkedBlockingQueue > shop.Mail.body > char[]",
              "shop.Mail", 3000),
    "thread_local": ("static shop.Audit.trail > ThreadLocal > ArrayList > shop.Note.text > long[]",
                     "shop.Note", 3000),
    "local": ("local variables (shop.Note) > ArrayList > shop.Note.text > long[]", "shop.Note", 3000),
}


@pytest.fixture(scope="module")
def programs(tmp_path_factory):
    return compile_programs(tmp_path_factory.mktemp("heaps"), [Path(__file__).with_name("Heaps")])


@pytest.fixture
def start(cleanup, programs, tmp_path):
    def start_program(runtime, *commands, options=()):
        # A full collection is to leave no dead wood.
        options = ["-XX:TieredStopAtLevel=1", "-XX:MarkSweepDeadRatio=0", "-Xmn8m", *options]
        # jcmd leaves a file in the working directory of a JVM that does not answer.
        elsewhere = ["env", "-C", tmp_path]
        jvm = cleanup(Program(programs, runtime, "shop.Heaps", options=options, prefix=elsewhere))
        for command in commands:
            jvm.ask(command)
        return jvm
    return start_program


def trace_of(jvm):
    command = [BINARY, "memory", str(jvm.pid), "--format=json"]
    answer = json.loads(subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout)
    assert answer["heap"], answer["heap_reason"]
    return answer["heap"]


def live_bytes_of(jvm):
    """What a full collection leaves."""
    command = [tool_of(17, "jcmd"), "-J-XX:TieredStopAtLevel=1", str(jvm.pid), "GC.class_histogram"]
    histogram = subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout
    rows = re.findall(r"^ *\d+: +\d+ +(\d+) +(\S+)", histogram, re.MULTILINE)
    return sum(int(size) for size, name in rows if "Filler" not in name)


def named(rows, name):
    found = [row for row in rows if name in (row.get("name"), row.get("class"))]
    assert found, f"no {name} in {rows}"
    return found[0]


def traced_runtimes():
    return [runtime for runtime in runtimes(*TRACED) if not re.search("-(Z|ConcMarkSweep)", runtime)]


@pytest.mark.parametrize("runtime", traced_runtimes())
def test_a_trace_names_each_holder_and_agrees_with_a_full_collection(start, runtime):
    jvm = start(runtime, *(f"{shape} {count}" for shape, (_, _, count) in HOLDERS.items()),
                "loaders 40", "dead_loaders 3", "buffers 100", "inflaters 30", "soft 200")
    trace = trace_of(jvm)
    assert (trace["thinned"], trace["coverage"]) == (False, 1)
    for path, elements, count in HOLDERS.values():
        holder = named(trace["holders"], path.split(" > ")[0])
        assert " > ".join(holder["path"]) == path
        assert holder["elements"]["class"] == elements
        assert holder["elements"]["objects"] == pytest.approx(count, rel=0.01)
    assert named(trace["holders"], "static shop.Thumbnails.CACHE (soft references)")["soft"]

    loaders = named(trace["loaders"], "shop.PluginLoader")
    assert (loaders["held"], loaders["holder"]["name"]) == (40, "static shop.Plugins.loaded")
    assert 40 <= loaders["loaders"] == loaders["classes"] <= 43
    buffers = named(trace["native_owners"], "java.nio.DirectByteBuffer")
    assert buffers["native_bytes"] == pytest.approx(100 * 4096, rel=0.05)
    assert buffers["holder"]["name"] == "static shop.Uploads.pending"
    inflaters = named(trace["native_owners"], "java.util.zip.Inflater")
    assert (inflaters["objects"], inflaters["holder"]["name"]) == (30, "static shop.Uploads.inflaters")

    jvm.ask("map 30000")  # so that the JVM's own roots, and the classes that jcmd loads, weigh little
    assert trace_of(jvm)["bytes"] == pytest.approx(live_bytes_of(jvm), rel=0.05)


@pytest.mark.parametrize("runtime", ["17-G1", "25-Parallel"])
def test_garbage_and_young_collections_do_not_change_what_is_traced(start, runtime):
    jvm = start(runtime, "map 40000", "tree_map 5000", "churn 2000", "garbage 20")
    # A full or mixed collection may spoil every attempt of one trace, which then says so.
    trace = eventually(lambda: trace_of(jvm), timeout=180)
    carts = named(trace["holders"], "static shop.Carts.open")["elements"]
    assert carts["objects"] == pytest.approx(40000, rel=0.05)
    assert trace["bytes"] == pytest.approx(live_bytes_of(jvm), rel=0.05)


@pytest.mark.parametrize("runtime", ["17-Z", "25-Z"])
def test_zgc_gives_classes_and_loaders_and_says_why_it_gives_no_holders(start, runtime):
    jvm = start(runtime, "map 20000", "loaders 20", options=["-Xmn64m"])

    def check():
        trace = trace_of(jvm)
        assert (trace["reason"], trace["bytes"], trace["holders"]) == ("heap_not_traceable", None, None)
        assert named(trace["classes"], "shop.Cart")["objects"] == pytest.approx(20000, rel=0.15)
        assert named(trace["loaders"], "shop.PluginLoader")["loaders"] == 20
    eventually(check)
