"""Memory outside the heap: which part grows, who holds it, and what is free but held."""

import subprocess

from jdks import tool_of
from scenario import EACH_JDK, runtimes, scenario

MIB = 1 << 20
FIXED_HEAP = ["-Xms128m"]
HOLDER = "static Forgetful.open"


def names(finding, subject):
    return lambda page: page.series("finding_info", finding=finding, subject=subject)


@scenario(expect=["native_memory_growing"], forbid=["heap_growing", "malloc_holds_free_memory"], on=EACH_JDK,
          cores=0.05)
def inflaters_with_no_limit_near(stage):
    stage.java("Forgetful", "inflaters", "50", options=FIXED_HEAP)
    named = names("native_memory_growing", HOLDER)
    stage.check(named(stage.watch(100, until=named)), "the holder is not the subject")
    stage.check_said("native_memory_growing", "evidence", "malloc's memory in use")
    stage.check_said("native_memory_growing", "evidence", "java.util.zip.Inflater")


@scenario(expect=["container_memory_running_out"], forbid=["heap_growing"], runs_out="container_memory",
          alerts=["JvmResourceRunningOut"], cores=0.05)
def inflaters_in_a_container(stage):
    container = stage.container(memory=320 * MIB)
    stage.java("Forgetful", "inflaters", "60", options=FIXED_HEAP, container=container)
    stage.watch_until_failure(180)
    named = names("container_memory_running_out", HOLDER)
    stage.check(any(named(moment.page) for moment in stage.moments), "the holder was never the subject")


@scenario(expect=["native_memory_growing"], forbid=["heap_growing"], on=runtimes("17-Z", "25-G1"), cores=0.04)
def library_that_never_frees(stage):
    stage.java("Growth", "garbage=8", "native=leak:3", options=FIXED_HEAP)
    named = names("native_memory_growing", "malloc_used")
    stage.check(named(stage.watch(100, until=named)), "the part is not the subject")


@scenario(expect=["malloc_holds_free_memory"], forbid=["native_memory_growing", "heap_growing"],
          on=runtimes("17-G1", "25-G1"), cores=0.02)
def free_but_held(stage):
    stage.java("Forgetful", "burst", "300")
    stage.watch(90, until=stage.found)
    stage.check_said("malloc_holds_free_memory", "remedy", "System.trim_native_heap")
    subprocess.run([tool_of(stage.runtime.jdk, "jcmd"), str(stage.jvm.pid), "System.trim_native_heap"],
                   check=True, capture_output=True)
    stage.check_that_it_clears(40)
