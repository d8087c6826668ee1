"""A JVM that a supervisor keeps starting."""

from scenario import EACH_JDK, scenario


@scenario(expect=["restart_loop"], alerts=["JvmRestartLoop"], on=EACH_JDK, cores=0.2)
def out_of_memory_again_and_again(stage):
    mark = f"-Ddrill={stage.folder}"
    stage.start_exporter(f"--target.match={mark}( |$)")
    for _ in range(3):
        stage.java("Workload", "leak=8", options=["-Xmx64m", "-XX:+ExitOnOutOfMemoryError", mark])
        stage.watch_until_failure(40)
    stage.java("Workload", "leak=0.1", options=["-Xmx64m", mark])
    stage.watch(12)
    stage.note(stage.said_of("restart_loop").get("evidence", ""))
