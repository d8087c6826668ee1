"""Real JVMs under the names that people know, and never under one of their secrets."""

import re
import subprocess
import time
import uuid

from harness import BINARY, JAVA, Child, wait_for
from tomcat import Tomcat

NAP = """public class Nap {
  public static void main(String[] arguments) throws Exception {
    System.out.println("ready");
    System.in.read();
  }
}"""


def names(page):
    return {int(labels["pid"]): labels["target"] for labels, _ in page.series("target_info")}


def test_debians_tomcat_shows_its_pauses_as_tomcat(cleanup, start_exporter, tmp_path):
    tomcat = cleanup(Tomcat(tmp_path / "base", options=["-Xmx64m", "-Xmn2m"]))
    as_released = start_exporter(f"--target.pid={tomcat.pid}")
    page = as_released.wait_for(names, "the target")
    assert page.value("target_service_info", target="Bootstrap", service="tomcat") == 1
    assert page.value("process_start_time_seconds") <= time.time()

    by_service = start_exporter(f"--target.pid={tomcat.pid}", "--target.names=service")
    page = by_service.wait_for(
        lambda page: tomcat.get("/fast") and page.value("gc_pause_seconds_count", target="tomcat"), "pauses")
    assert page.value("gc_pause_source_info", target="tomcat", source="counters") == 1


def test_names_do_not_move_between_jvms(start_jvm, start_exporter):
    tag = f"-Dtest={uuid.uuid4().hex}"
    flags = (f"--target.match=^\\S*java .*{tag}", "--sample.interval=200ms")
    exporter = start_exporter(*flags)

    def start(site):
        jvm = start_jvm("pool=idle:1:0", options=[tag, f"-Dsite={site}"])
        return (
            jvm,
            names(
                exporter.wait_for(
                    lambda page: page.series("target_info", pid=str(jvm.pid), vm="hotspot"), "the JVM"
                )
            )[jvm.pid],
        )

    first, name = start("a")
    assert name == "Workload"
    first.kill()
    other, name = start("b")
    assert name == "Workload-2"
    again, name = start("a")
    assert name == "Workload"
    started = wait_for(lambda: exporter.scrape().value("process_start_time_seconds", target="Workload"),
                       "its start time")
    wait_for(lambda: time.time() - started > 2, "it to be older than its successor")
    overlapping, name = start("a")
    assert name == "Workload-3"
    again.kill()
    expected = {overlapping.pid: "Workload", other.pid: "Workload-2"}
    exporter.wait_for(lambda page: names(page) == expected, "the name to pass on")
    after_a_restart = names(start_exporter(*flags).wait_for(names, "the targets"))
    assert after_a_restart.keys() == expected.keys()
    assert all(re.fullmatch("Workload-[0-9a-f]{4}", name) for name in after_a_restart.values())


def test_a_password_after_an_argument_file_reaches_no_output(cleanup, start_exporter, tmp_path):
    (tmp_path / "Nap.java").write_text(NAP)
    subprocess.run(["javac", "Nap.java"], cwd=tmp_path, check=True)
    arguments = tmp_path / "args"
    arguments.write_text(f"-Downer=O'Brien\n-cp {tmp_path}\nNap 20000\n")
    jvm = cleanup(Child([JAVA, "-Xmx16m", "@args", "--password", "Hunter2"], cwd=tmp_path,
                        stdin=subprocess.PIPE, stdout=subprocess.PIPE))
    assert jvm.process.stdout.readline() == "ready\n"

    for text in (arguments.read_text(), ""):
        arguments.write_text(text)
        exporter = start_exporter(f"--target.pid={jvm.pid}")
        page = exporter.wait_for(names, "the target")
        assert page.value("target_service_info", target="Nap", service="Nap") == 1
        checked = subprocess.run([BINARY, "check", "--duration=50ms", f"--target.pid={jvm.pid}"], text=True,
                                 stdout=subprocess.PIPE, stderr=subprocess.STDOUT).stdout
        exporter.wait_for_log("Nap: watching")
        for output in (page.text, exporter.get("/api/v1/status"), exporter.log(), checked):
            assert "Nap" in output and "Hunter2" not in output


def test_an_argument_file_names_a_jvm_that_has_no_counters(cleanup, start_exporter, classes, tmp_path):
    (tmp_path / "class-path").write_text(str(classes))
    (tmp_path / "args").write_text("-XX:-UsePerfData -cp")
    jvm = cleanup(Child([JAVA, "-Xmx16m", "@args", "@class-path", "Workload", "pool=idle:1:0"], cwd=tmp_path,
                        stdin=subprocess.PIPE, stdout=subprocess.PIPE))
    assert jvm.process.stdout.readline().startswith("ready")
    page = start_exporter(f"--target.pid={jvm.pid}").wait_for(names, "the target")
    assert names(page) == {jvm.pid: "Workload"}
