"""A leak is named by its holder."""

import json

from vm.programs import eventually

HOLDER = "Workload.leaked"


def test_a_leak_is_named_by_its_holder(start_jvm, start_exporter):
    jvm = start_jvm("leak=1.5", options=["-XX:+UseSerialGC", "-Xmx160m", "-Xmn4m", "-XX:TieredStopAtLevel=1"])
    exporter = start_exporter(f"--target.pid={jvm.pid}")

    def check():
        page = exporter.scrape()
        assert page.series("finding_info", finding="heap_growing", subject=HOLDER)
        assert page.value("heap_exhaustion_seconds")
        held = page.value("heap_holder_bytes", holder=HOLDER)
        assert held and held > page.value("heap_traced_bytes") / 2
        findings = json.loads(exporter.get("/api/v1/status"))["targets"][0]["findings"]
        said = [finding for finding in findings if finding["name"] == "heap_growing"]
        assert said and HOLDER in said[0]["evidence"].partition("of the growth is held by")[2]
        assert "jcmd" not in said[0]["remedy"]
    eventually(check, timeout=150)
