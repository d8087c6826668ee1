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
    r"(pause|collection)_seconds_(sum|max)": (0.5, 0.05),  # the beans count more of a pause, in whole ms
    r"(allocated|promoted)_bytes_total": (0.25, 16 * MB),  # since another moment
    r"compilation_time_ms": (0.2, 0),
    r"compilation_time|cpu_seconds|resident|virtual": (0.2, 0),
    r"_time_seconds|uptime": (0, 10),
    r"open_f": (0, 3),
    r"classes_(currently_)?loaded": (0.01, 0),
    r"(used|committed)_bytes.*(Code|Metaspace|Class Space|nonheap)": (0.1, MB / 4),
    r'(?<!collection_)used_bytes.*(Eden|Shenandoah|area="heap"\})': (0, 8 * MB),
    r"(collection_used|live_data_size|pool_used|memory_used)_bytes.*(Old|Tenured|\{\})": (0.1, 0),
}
# By runtime, as docs/drop-in.md lists them.
SPECIAL_LEEWAY = {
    r"-Z": {r'(used|committed)_bytes.*(ZGC|ZHeap|area="heap")': (0, 16 * MB),
            r"pause_seconds_count": (0, 8)},  # a cycle may come before jvmpulse does
    r"Shenandoah": {r"collection_used": (0.1, 0),
                    r"allocated_bytes.*(Metaspace|Class Space)": (1, 0)},  # the library counts it again
    r"2[56]-Parallel": {r'(committed|max)_bytes.*(Survivor|Eden|area="heap"\})': (0, 4 * MB)},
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


def without_causes(all_series):
    merged = {}
    for series, value in all_series.items():
        name = re.sub(r',cause="[^"]*"', "", series)
        merged[name] = (max if "_max{" in name else sum)((merged.get(name, 0), value))
    return merged


def is_close(series, ours, theirs, runtime):
    def first_match(table, text, otherwise):
        return next((each for pattern, each in table.items() if re.search(pattern, text)), otherwise)
    share, amount = first_match(first_match(SPECIAL_LEEWAY, runtime, {}) | LEEWAY, series, (0, 0))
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
        if any('cause="unknown"' in series for series in ours):  # the counters keep only the last cause
            ours, theirs = without_causes(ours), without_causes(theirs)
        assert {series: (value, theirs.get(series)) for series, value in ours.items()
                if series not in theirs or not is_close(series, value, theirs[series], runtime)} == {}
        absent = sorted(theirs.keys() - ours.keys())
        # These collectors hide their cycles from the counters: docs/drop-in.md.
        may_lack = 0.4 if "Shenandoah" in runtime else 0.3 if "-Z" in runtime else 0.1
        assert len(absent) <= len(theirs) * may_lack, absent
        return f"{runtime}, {library}: {len(ours)} of {len(theirs)}; absent: {absent}"
    for library in exporters:
        print(eventually(lambda: check(library), timeout=70))
