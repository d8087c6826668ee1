"""A leak is named by its holder."""

import json

HOLDER = "Workload.leaked"


def test_a_leak_is_named_by_its_holder(start_jvm, start_exporter):
    jvm = start_jvm("leak=1.5", options=["-XX:+UseSerialGC", "-Xmx160m", "-Xmn4m", "-XX:TieredStopAtLevel=1"])
    exporter = start_exporter(f"--target.pid={jvm.pid}")

    def is_named(page):
        findings = page.series("finding_info", finding="heap_growing", subject=HOLDER)
        held = page.value("heap_holder_bytes", holder=HOLDER)
        return findings and held and page.value("heap_exhaustion_seconds")

    page = exporter.wait_for(is_named, "the leak's holder", timeout=150)
    assert page.value("heap_traced_bytes") / 2 < page.value("heap_holder_bytes", holder=HOLDER)
    findings = json.loads(exporter.get("/api/v1/status"))["targets"][0]["findings"]
    said = next(finding for finding in findings if finding["name"] == "heap_growing")
    assert HOLDER in said["evidence"].partition("of the growth is held by")[2]
    assert "jcmd" not in said["remedy"]
