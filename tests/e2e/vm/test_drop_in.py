"""The drop-in names, against each library in the same JVM. With -s it prints the series that have no twin."""

import re

import pytest

from harness import Page
from jdks import class_path_of, java_of
from programs import Program, compile_programs, eventually, runtimes

LIBRARIES = ["io.prometheus:prometheus-metrics-instrumentation-jvm:1.3.10",
             "io.prometheus:prometheus-metrics-exposition-textformats:1.3.10",
             "io.micrometer:micrometer-registry-prometheus:1.15.4"]

MB = 1 << 20
# How far a twin may be from the library's value, as (share, amount). The first match applies, and any other
# series must be equal. The library's own scrape allocates, compiles and opens files.
LEEWAY = {
    r"_usage\{|_overhead": (0, 1),  # over other windows
    r"usage_after_gc": (0.1, 0.01),
    # The beans count more of a pause, in whole ms.
    r"(pause|collection|phase_time)_seconds_(sum|max)": (0.5, 0.05),
    r"(allocated|promoted)_bytes_total": (0.25, 16 * MB),  # since another moment
    r"compilation_time_ms": (0.2, 0),
    r"compilation_time|cpu_seconds|cpu_time|resident|virtual": (0.2, 0),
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
    r"Shenandoah": {r"collection_used|live_data_size": (0.1, MB),  # the log has whole megabytes
                    r"usage_after_gc": (0.1, 0.02), r"pause_seconds_count": (0, 8),
                    r"allocated_bytes.*(Metaspace|Class Space)": (1, 0)},  # the library counts it again
    r"2[56]-Parallel": {r'(committed|max)_bytes.*(Survivor|Eden|area="heap"\})': (0, 4 * MB)},
}


@pytest.fixture(scope="module")
def class_path(tmp_path_factory):
    jars = class_path_of(*LIBRARIES)
    return f"{compile_programs(tmp_path_factory.mktemp('programs'), ['Instrumented'], jars)}:{jars}"


def series_of(page):
    def spelt(labels):
        return ",".join(f'{name}="{value}"' for name, value in sorted(labels.items()) if name != "target")
    return {f"{name}{{{spelt(labels)}}}": value for name, labels, value in page.samples
            if not name.startswith("jvmpulse_")}


def without_label(label, all_series):
    merged = {}
    for series, value in all_series.items():
        name = re.sub(rf'{label}="[^"]*",', "", series)
        merged[name] = (max if "_max{" in name else sum)((merged.get(name, 0), value))
    return merged


def is_close(series, ours, theirs, runtime):
    def first_match(table, text, otherwise):
        return next((each for pattern, each in table.items() if re.search(pattern, text)), otherwise)
    share, amount = first_match(first_match(SPECIAL_LEEWAY, runtime, {}) | LEEWAY, series, (0, 0))
    return abs(ours - theirs) <= share * abs(theirs) + amount


def twins(jvm, exporter, library, runtime):
    """The library's series and ours, once it is asserted that each of ours is a twin of one of those."""
    theirs = series_of(Page("".join(jvm.ask(library))))
    ours = series_of(exporter.scrape())
    for label in ("cause", "action"):  # the counters keep only the last cause, and Shenandoah's log has none
        if any(f'{label}="unknown"' in series for series in ours):
            ours, theirs = without_label(label, ours), without_label(label, theirs)
    assert {series: (value, theirs.get(series)) for series, value in ours.items()
            if series not in theirs or not is_close(series, value, theirs[series], runtime)} == {}
    return theirs, ours


@pytest.fixture
def watch(start_exporter):
    def start(jvm, library, *flags):
        exporter = start_exporter(f"--collector.{library}", f"--target.pid={jvm.pid}",
                                  "--sample.interval=250ms", *flags)
        exporter.wait_for(lambda page: page.reason(library) == "none", library)
        return exporter
    return start


@pytest.mark.parametrize("runtime", runtimes("21-G1"))
def test_nine_in_ten_series_of_each_library_have_a_twin_of_the_same_value(
    cleanup, class_path, watch, tmp_path, runtime
):
    # Only its log has what a cycle left, and says so as the next one begins.
    needs_log = "Shenandoah" in runtime
    log = [f"-Xlog:gc:file={tmp_path}/gc.log"] if needs_log else []
    jvm = cleanup(Program(class_path, runtime, "Instrumented", options=["-Xms128m", "-Xmn32m", *log]))
    exporters = {library: watch(jvm, library, "--read-memory") for library in ("client_java", "micrometer")}
    for command in (*exporters, "garbage", *["gc"] * (2 if needs_log else 1)):
        jvm.ask(command)

    def check(library):
        theirs, ours = twins(jvm, exporters[library], library, runtime)
        absent = sorted(theirs.keys() - ours.keys())
        # These collectors hide their cycles from the counters: docs/drop-in.md.
        may_lack = 0.4 if "Shenandoah" in runtime else 0.3 if "-Z" in runtime else 0.1
        assert len(absent) <= len(theirs) * may_lack, absent
        return f"{runtime}, {library}: {len(ours)} of {len(theirs)}; absent: {absent}"
    for library in exporters:
        print(eventually(lambda: check(library)))


def test_g1s_concurrent_pauses_the_cpu_time_and_a_set_processor_count_need_no_memory(
    cleanup, class_path, watch
):
    options = ["-Xms128m", "-Xmn32m", "-XX:+ExplicitGCInvokesConcurrent", "-XX:ActiveProcessorCount=16"]
    jvm = cleanup(Program(class_path, "25-G1", "Instrumented", options=options))
    exporter = watch(jvm, "micrometer", "--no-read-memory")
    for command in ("micrometer", "garbage", "gc"):
        jvm.ask(command)

    def check():
        theirs, ours = Page("".join(jvm.ask("micrometer"))), exporter.scrape()
        for page in (theirs, ours):
            assert page.value("system_cpu_count") == 16
            assert not page.series("jvm_gc_pause_seconds_count", gc="G1 Concurrent GC")
            assert page.value("jvm_gc_concurrent_phase_time_seconds_count", gc="G1 Concurrent GC",
                              action="end of concurrent GC pause", cause="No GC") == 2
        cpu_time = "process_cpu_time_ns_total"
        assert ours.value(cpu_time) == pytest.approx(theirs.value(cpu_time), rel=0.1)
    eventually(check)


def test_generational_shenandoah_has_no_pool_that_the_jvm_lacks(cleanup, class_path, watch):
    options = ["-XX:ShenandoahGCMode=generational"]
    jvm = cleanup(Program(class_path, "25-Shenandoah", "Instrumented", options=options))
    jvm.ask("gc")
    ours = watch(jvm, "micrometer").wait_for(lambda page: page.value("heap_used_bytes"), "the heap")
    theirs = Page("".join(jvm.ask("micrometer")))

    def pools(page):
        return {labels["id"] for labels, _ in page.series("jvm_memory_used_bytes")}
    assert "Shenandoah Old Gen" in pools(theirs)
    assert pools(ours) and pools(ours) <= pools(theirs)


@pytest.mark.parametrize("has_log", [True, False])
def test_shenandoahs_live_size_leaves_out_what_was_allocated_since_the_cycle(
    cleanup, class_path, watch, tmp_path, has_log
):
    # No cycle starts by itself, so the garbage stays.
    options = ["-Xms512m", "-Xmx512m", "-XX:ShenandoahGCHeuristics=static"]
    options += [f"-Xlog:gc:file={tmp_path}/gc.log"] if has_log else []
    jvm = cleanup(Program(class_path, "17-Shenandoah", "Instrumented", options=options))
    for command in ("gc", "gc", "garbage"):
        jvm.ask(command)
    live_size = "jvm_gc_live_data_size_bytes"
    ours = watch(jvm, "micrometer").wait_for(
        lambda page: (page.value("jvm_memory_used_bytes", id="Shenandoah") or 0) > 64 * MB
        and (not has_log or page.series(live_size)), "the garbage")
    theirs = Page("".join(jvm.ask("micrometer"))).value(live_size)
    assert ours.value(live_size) == (pytest.approx(theirs, abs=2 * MB) if has_log else None)


@pytest.mark.parametrize("version", [17, 25])
def test_shenandoahs_live_size_comes_from_its_own_cycles(start_jvm, watch, tmp_path, version):
    """Nothing survives, so they skip evacuation."""
    log = tmp_path / "gc.log"
    options = ["-Xmx64m", "-XX:+UseShenandoahGC", f"-Xlog:gc:file={log}"]
    jvm = start_jvm("garbage=40", options=options, java=java_of(version))
    live_size = "jvm_gc_live_data_size_bytes"
    page = watch(jvm, "micrometer").wait_for(lambda page: page.value(live_size), "a cycle")
    # The last cleanup of each cycle.
    left = dict(re.findall(r"GC\((\d+)\) Concurrent cleanup .*->(\d+)M", log.read_text()))
    assert page.value(live_size) / MB in map(int, left.values())
