"""What reading the JVM's memory costs jvmpulse."""

import contextlib
import time

from harness import Exporter, Jvm
from side_by_side import cost_of, scrape_in_rounds


def rows(classes, folder, arguments, scrapes):
    """Both exporters watch one JVM at once. `arguments` make the workload of 2,000 threads."""
    with contextlib.ExitStack() as stack:
        target = f"--target.pid={stack.enter_context(Jvm(classes, *arguments)).pid}"
        exporters = [stack.enter_context(Exporter(folder / "off.log", target, "--no-read-memory"))]
        time.sleep(0.5)  # so that neither finds the caches warmed by the other's tick
        exporters.append(stack.enter_context(Exporter(folder / "on.log", target)))
        off, on = (cost_of(*each).cores for each in zip(exporters, scrape_in_rounds(exporters, scrapes)))
        assert exporters[1].scrape().value("thread_states") >= 2000
    yield ("CPU on 2,000 threads, 2% active, % of a core",
           f"{100 * on:.2f} by default, {100 * off:.2f} with --no-read-memory (**{on / off:.2f}×**)")
