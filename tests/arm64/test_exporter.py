"""The page of a running exporter against the JVMs' own counts."""
import re

import pytest

from guest import PATIENCE
from harness import Page
from vm.programs import eventually

QUICK = ["-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1", "-Xmn2m"]


def own_pauses(jvm):
    """Their count and their seconds, for young and full ones."""
    counters = dict(re.findall(r"^(\S+)=(\d+)$", jvm.jcmd("PerfCounter.print"), re.MULTILINE))
    return {kind: (int(counters[f"sun.gc.collector.{number}.invocations"]),
                   int(counters[f"sun.gc.collector.{number}.time"]) / int(counters["sun.os.hrt.frequency"]))
            for number, kind in enumerate(("young", "full"))}


def test_pauses_equal_the_jvms_own_count_and_a_deadlock_is_found(guest, start_jvm):
    logging = start_jvm([*QUICK, "-Xlog:gc*:file=/tmp/gc.log"], "shop.Heaps")
    silent = start_jvm(QUICK, "Waits")
    silent.ask("deadlocks")
    with guest.running("jvmpulse", "--web.listen-address=127.0.0.1:10147", "--storage.path=/tmp/record",
                       "--target.exclude=JCmd|jcmd"):
        def scrape():
            return Page(guest.run("wget", "-qO-", "http://127.0.0.1:10147/metrics"))

        def has_found_deadlocks():
            page = scrape()
            assert (page.value("deadlocked_threads", target="Waits") or 0) >= 4
            assert page.value("deadlocked_threads", target="Heaps") == 0
            assert page.value("finding", target="Waits", finding="deadlock") == 1
        eventually(has_found_deadlocks, PATIENCE / 5)

        logging.ask("map 30000")
        for _ in range(3):
            silent.ask("collect")
        own = {"Heaps": own_pauses(logging), "Waits": own_pauses(silent)}
        assert own["Heaps"]["young"][0] >= 4 and own["Waits"]["full"][0] == 3

        def has_counted():
            page = scrape()
            for target, kinds in own.items():
                for kind, (count, _) in kinds.items():
                    assert (page.value("gc_pause_seconds_count", target=target, kind=kind) or 0) == count
            return page
        page = eventually(has_counted, PATIENCE / 5)
        assert page.value("gc_pause_seconds_sum", target="Waits", kind="full") == \
            pytest.approx(own["Waits"]["full"][1], rel=1e-3)
        logged = re.findall(r"Pause Young .* ([\d.]+)ms", guest.run("cat", "/tmp/gc.log"))
        assert page.value("gc_pause_seconds_sum", target="Heaps", kind="young") == \
            pytest.approx(sum(map(float, logged)) / 1000, rel=1e-3)
