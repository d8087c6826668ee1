"""The JVM's own log, read apart from jvmpulse, as the oracle for its pauses."""

import re

from harness import wait_for

UNIFIED = re.compile(r"GC\((\d+)\) (?:[yYO]: )?Pause (.*) ([\d.]+)ms$", re.MULTILINE)
LEGACY = re.compile(r"\[(Full GC|GC)([^\n]*?), ([\d.]+) secs\]$", re.MULTILINE)
# A JVM that is preempted between its counter and its log disagrees with itself.
SELDOM_PREEMPTED = ["nice", "-n", "-15"]


def log_options(version, path):
    return [f"-Xloggc:{path}"] if version == 8 else [f"-Xlog:gc,gc+phases:file={path}::filecount=0"]


def logged_pauses(text):
    """(title, seconds) of each pause."""
    return ([(title, float(ms) / 1000) for _, title, ms in UNIFIED.findall(text)] or
            [(kind + title, float(seconds)) for kind, title, seconds in LEGACY.findall(text)])


def settled_page(exporter, holds, what):
    """A page for which `holds`, on which the pauses are as many as the JVM's counters count."""
    def is_settled(page):
        counted = page.value("gc_collections_total")
        return counted and page.value("gc_pause_seconds_count") == counted and holds(page)
    return exporter.wait_for(is_settled, what)


def wait_for_collections(jvm, more):
    def collections():
        return sum(jvm.report()["collections"].values())
    goal = collections() + more
    wait_for(lambda: collections() >= goal, f"{more} more collections")
