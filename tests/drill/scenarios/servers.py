"""Debian's Tomcat, stuck and not."""

from jdks import java_of
from scenario import OUTAGES, runtimes, scenario
from tomcat import Tomcat

TOMCAT_JDKS = runtimes("17-G1", "25-G1")


def start_tomcat(stage, connector=""):
    tomcat = Tomcat(stage.folder / "tomcat", java=java_of(stage.runtime.jdk), connectors=[connector],
                    prefix=stage.first_in_line())
    return stage.adopt(stage.enter_context(tomcat))


@scenario(expect=["pool_stuck"], on=TOMCAT_JDKS, cores=0.3, quick=True)
def workers_stuck_on_a_backend(stage):
    tomcat = start_tomcat(stage)
    stage.watch(2)
    stage.begin()
    tomcat.get_stuck()
    stage.watch(40, until=stage.found)
    backend = f"127.0.0.1:{tomcat.backend.getsockname()[1]}"
    stage.check_said("pool_stuck", "evidence", backend)
    tomcat.release()
    stage.check_that_it_clears(30)


@scenario(expect=["pool_stuck"], alerts=["JvmStuck"], on=TOMCAT_JDKS, cores=0.3)
def stuck_before_we_came(stage):
    tomcat = start_tomcat(stage)
    tomcat.get_stuck()
    tomcat.send("/fast", 20)
    stage.watch(40, until=stage.found)
    stage.watch(8)


@scenario(expect=["accept_queue_growing"], cores=0.3)
def no_more_connections_accepted(stage):
    tomcat = start_tomcat(stage, 'maxConnections="200"')
    stage.watch(2)
    stage.begin()
    tomcat.get_stuck()
    tomcat.send("/fast", 40)
    stage.watch(40, until=stage.found)


@scenario(healthy=True, forbid=[*OUTAGES, "accept_queue_growing"], on=TOMCAT_JDKS, cores=0.3)
def workers_idle_after_a_rush(stage):
    tomcat = start_tomcat(stage)
    stage.watch(2)
    tomcat.get_stuck()
    tomcat.release()
    stage.watch(45)
