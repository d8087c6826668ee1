"""The drop-in names, against each library in the same JVM. With -s it prints the series that have no twin."""

import re

import pytest

from harness import Page
from jdks import jar_of
from programs import Program, compile_programs, eventually, runtimes

JARS = [
    f"io.prometheus:prometheus-metrics-{part}:1.3.10"
    for part in (
        "core",
        "model",
        "config",
        "instrumentation-jvm",
        "exposition-textformats",
        "tracer-common",
        "tracer-initializer",
    )
]
JARS += [
    f"io.micrometer:micrometer-{part}:1.15.4"
    for part in ("core", "commons", "observation", "registry-prometheus")
]

MB = 1 << 20
# How far a twin may be from the library's value, as (share, amount). The first match applies, and any other
# series must be equal. The library's own scrape allocates, compiles and opens files.
LEEWAY = {
    r"_usage\{|_overhead": (0, 1),  # over other windows
    r"usage_after_gc": (0.1, 0.01),
    r"(pause|collection)_seconds_(sum|max)": (
        0.5,
        0.05,
    ),  # the beans count whole milliseconds, and more of a pause
    r"(allocated|promoted)_bytes_total": (0.25, 16 * MB),  # since another moment
    r"compilation_time_ms": (0.2, 0),
    r"compilation_time|cpu_seconds|resident|virtual": (0.2, 0),
    r"_time_seconds|uptime": (0, 10),
    r"open_f": (0, 3),
    r"classes_(currently_)?loaded": (0.01, 0),
    r"(used|committed)_bytes.*(Code|Metaspace|Class Space|nonheap)": (0.1, MB / 4),
    r'(?<!collection_)used_bytes.*(Eden|Young|ZHeap|Shenandoah|area="heap"\})': (0, 8 * MB),
    r"(collection_used|live_data_size|pool_used|memory_used)_bytes.*(Old|Tenured|ZHeap|Young|\{\})": (0.1, 0),
}


@pytest.fixture(scope="module")
def class_path(tmp_path_factory):
    jars = ":".join(map(jar_of, JARS))
    return f"{compile_programs(tmp_path_factory.mktemp('programs'), ['Instrumented'], jars)}:{jars}"


def series_of(page):
    def spelt(labels):
        return ",".join(f'{name}="{value}"' for name, value in sorted(labels.items()) if name != "target")
    return {f"{name}{{{spelt(labels)}}}": value for name, labels, value in page.samples
            if not name.startswith("jvmpulse_")}


def is_close(series, ours, theirs):
    share, amount = next((leeway for pattern, leeway in LEEWAY.items() if re.search(pattern, series)), (0, 0))
    return abs(ours - theirs) <= share * abs(theirs) + amount


@pytest.mark.timeout(400)  # the first run fetches the libraries
@pytest.mark.parametrize("runtime", runtimes("21-G1"))
def test_nine_in_ten_series_of_each_library_have_a_twin_of_the_same_value(
    cleanup, class_path, start_exporter, runtime
):
    jvm = cleanup(Program(class_path, runtime, "Instrumented", options=["-Xms128m", "-Xmn32m"]))
    exporters = {library: start_exporter("--read-memory", f"--collector.{library}", f"--target.pid={jvm.pid}",
                                         "--sample.interval=250ms")
                 for library in ("client_java", "micrometer")}
    for library, exporter in exporters.items():
        exporter.wait_for(lambda page: page.reason(library) == "none", library)
    for command in (*exporters, "garbage", "gc"):
        jvm.ask(command)

    def check(library):
        theirs = series_of(Page("".join(jvm.ask(library))))
        ours = series_of(exporters[library].scrape())
        assert {series: (value, theirs.get(series)) for series, value in ours.items()
                if series not in theirs or not is_close(series, value, theirs[series])} == {}
        absent = sorted(theirs.keys() - ours.keys())
        # ZGC hides its cycles from the counters and may hide the buffers: docs/drop-in.md.
        assert len(absent) <= len(theirs) * (0.3 if "-Z" in runtime else 0.1), absent
        return f"{runtime}, {library}: {len(ours)} of {len(theirs)}; absent: {absent}"
    for library in exporters:
        print(eventually(lambda: check(library), timeout=30))
