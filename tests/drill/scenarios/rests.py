"""Incidents that begin while the JVM rests, and that no probe notices."""

from scenario import EACH_JDK, scenario


@scenario(expect=["deadlock"], on=EACH_JDK)
def deadlock_of_two_threads_that_have_long_been_idle(stage):
    stage.java("Sleepers", "50")
    stage.watch(70, until=lambda _: "stuck" in stage.jvm.output())
    stage.begin()
    stage.check(stage.found(stage.watch(15, until=stage.found)), "it was not found in 15 s")
