"""--metrics.set=lean, beside the full set of the same JVM."""

import re
import subprocess

from harness import BINARY, ROOT

RULES = "".join(path.read_text() for path in (ROOT / "deploy" / "prometheus").glob("*.rules.yml"))
# These stand in only where jvmpulse_target_service_info is switched off.
FALLBACK = ("jvmpulse_collector_state", '{target!=""}')


def selected(page, name, matchers):
    """Of the matchers only equalities are applied, which can only select more."""
    wanted = dict(re.findall(r'(\w+)="([^"]*)"', matchers))
    return {frozenset(labels.items()) for labels, _ in page.series(name, **wanted)}


def test_a_quarter_of_the_series_holds_all_that_the_alerts_select(start_jvm, start_exporter):
    jvm = start_jvm("pool=worker:2:0.01", "garbage=30", options=["-Xmn8m"])
    flags = [f"--target.pid={jvm.pid}", "--sample.interval=100ms"]
    full, lean = start_exporter(*flags), start_exporter(*flags, "--metrics.set=lean")
    selectors = set(re.findall(r"(?<![:\w])(jvmpulse_\w+)(?![:\w])(\{[^}]*\})?", RULES)) - {FALLBACK}
    assert len(selectors) > 25

    def agrees(lean_page):
        page = full.scrape()
        return (
            page.value("gc_pause_forecast_seconds", estimate="upper")
            and page.value("process_cpu_forecast_cores")
            and all(selected(page, *selector) == selected(lean_page, *selector) for selector in selectors)
        )
    page = lean.wait_for(agrees, "the same series on both pages")
    assert len(page.samples) < 0.3 * len(full.scrape().samples)


def test_the_lean_set_names_each_metric_of_the_rules():
    """Also those that a healthy JVM lacks."""
    reference = subprocess.run([BINARY, "metrics"], capture_output=True, text=True, check=True).stdout
    lean = set(re.findall(r"^\| `jvmpulse_(\w+)` \|[^|]*\|[^|]*\| yes \|", reference, re.MULTILINE))
    named = set(re.findall(r"(?<![:\w])jvmpulse_(\w+?)(?:_sum|_count)?(?![:\w])", RULES))
    assert named and named <= lean
