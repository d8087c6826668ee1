"""How a scenario is declared. The drill finds each one in scenarios/*.py.

    @scenario(expect=["heap_full"], on=EACH_JDK, cores=0.5)
    def survived_out_of_memory(stage):
        stage.java("Workload", "leak=8", options=["-Xmx64m"])
        stage.watch(60, until=stage.found)

stage.py has all that a scenario can do.
"""

import importlib
from dataclasses import dataclass
from pathlib import Path
from typing import Callable, NamedTuple, Optional, Sequence

FOLDER = Path(__file__).resolve().parent / "scenarios"


class Runtime(NamedTuple):
    jdk: int
    collector: str  # as in -XX:+Use...GC: G1, Parallel, Serial, Z or Shenandoah

    def __str__(self):
        return f"{self.jdk}-{self.collector}"


def runtimes(*names):
    """runtimes("8-G1", "25-Z")"""
    return tuple(Runtime(int(jdk), collector) for jdk, collector in (name.split("-") for name in names))


ONE_JDK = runtimes("17-G1")
EACH_JDK = runtimes("17-G1", "8-Parallel", "25-G1")
EACH_COLLECTOR = runtimes("17-G1", "8-G1", "25-G1", "8-Parallel", "17-Parallel", "25-Parallel",
                          "17-Z", "25-Z")

# For `forbid`: findings that say that a service is down.
OUTAGES = ["requests_unanswered", "pool_stuck", "deadlock", "frozen", "out_of_memory", "heap_full",
           "restart_loop", "event_loop_blocked", "virtual_threads_stuck"]


@dataclass(frozen=True)
class Scenario:
    play: Callable
    expect: Sequence[str] = ()  # findings that must appear
    forbid: Sequence[str] = ()  # findings that would name the wrong cause, and must never appear
    alerts: Sequence[str] = ()  # shipped alerts that must fire
    # No finding may ever be critical, no alert may fire, and no finding may be left at the end. It needs a
    # `forbid`, since a false alarm may be over by then.
    healthy: bool = False
    may_warn: bool = False  # healthy, but under loads that deserve a warning, and its alert
    runs_out: Optional[str] = None  # a steady leak of this resource, scored by its forecast
    on: Sequence[Runtime] = ONE_JDK  # it is staged once on each
    cores: float = 0.1  # what it uses, on average
    quick: bool = False  # part of --quick, on its first runtime
    pace: float = 20  # for alerts, a staged second stands for this many: `for: 10m` then takes 30 s

    @property
    def name(self):
        return f"{self.play.__module__.rpartition('.')[2]}/{self.play.__name__}"


def scenario(**fields):
    return lambda play: Scenario(play, **fields)


def find_all():
    modules = [importlib.import_module(f"scenarios.{path.stem}") for path in sorted(FOLDER.glob("*.py"))]
    return [value for module in modules for value in vars(module).values() if isinstance(value, Scenario)]
