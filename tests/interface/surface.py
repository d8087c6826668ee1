"""What a jvmpulse binary shows to its users, found by running it."""

import json
import re
import subprocess
from pathlib import Path

from harness import BINARY, ROOT, Exporter, Jvm, Page, compile_workload

RELEASED = Path(__file__).with_name("released")
GC_LOG = ROOT / "examples" / "g1.log.gz"
LOG_DETAIL = "gc*,gc+ergo+cset=trace,gc+refine+stats=debug,gc+plab=debug,gc+phases=debug"


def released(name):
    """The lines of one of the recorded lists."""
    lines = set((RELEASED / f"{name}.txt").read_text().splitlines())
    assert lines
    return lines


def output_of(*arguments):
    return subprocess.run([BINARY, *arguments], text=True, capture_output=True, check=True).stdout


def metric_line(name, kind, labels):
    return " ".join([name, kind, *sorted(labels)])


def declared_metrics():
    rows = re.findall(r"^\| `(\w+)` \| (counter|gauge|histogram|summary) \|([^|]*)\|", output_of("metrics"),
                      re.MULTILINE)
    return {metric_line(name, kind, re.findall(r"\w+", labels)) for name, kind, labels in rows}


def metrics_on(text):
    kinds = dict(re.findall(r"^# TYPE (\w+) (\w+)$", text, re.MULTILINE))
    lines = set()
    for name, labels, _ in Page(text).samples:
        family = name if name in kinds else name.rpartition("_")[0]
        lines.add(metric_line(family, kinds[family], labels.keys() - {"le"}))
    return lines


def fields_of(value, path=""):
    """The path and JSON type of each value in a document that is not null."""
    if isinstance(value, dict):
        return {field for key, each in value.items() for field in fields_of(each, f"{path}.{key}")}
    if isinstance(value, list):
        return {f"{path} array"}.union(*(fields_of(each, f"{path}[]") for each in value))
    kind = {bool: "boolean", str: "string", int: "number", float: "number"}.get(type(value))
    return {path, f"{path} {kind}"} if kind else {path}


def replayed_fields():
    lines = output_of("replay", "--format=jsonl", GC_LOG).splitlines()
    return {field for line in lines for field in fields_of(json.loads(line))}


def summary_fields():
    return fields_of(json.loads(output_of("replay", "--format=json", GC_LOG)))


def replayed_metrics():
    return metrics_on(output_of("replay", "--format=prometheus", GC_LOG))


class Scene:
    """An exporter that watches a busy G1 JVM, which has a finding, and that saw another JVM end."""

    def __init__(self, folder, cleanup):
        classes = compile_workload(folder)
        options = ["-Xmn4m", f"-Xlog:{LOG_DETAIL}:file={folder}/gc.log"]
        jvm = cleanup(Jvm(classes, "garbage=30", "cache=4000", "pool=batch:1:0.1", options=options))
        ending = cleanup(Jvm(classes, "pool=idle:1:0"))
        rules = [{"pid": jvm.pid, "name": "Workload", "cores": 0.02}, {"pid": ending.pid, "name": "ended"}]
        (folder / "rules.yml").write_text(json.dumps({"target": {"rules": rules}}))
        early_advice = ["--sizing.min-window=10s"] if "--sizing.min-window" in output_of("--help") else []
        self.exporter = cleanup(Exporter(
            folder / "jvmpulse.log", f"--config.file={folder}/rules.yml", f"--target.pid={jvm.pid}",
            f"--target.pid={ending.pid}", "--collector.client_java", "--read-memory",
            "--sample.interval=250ms", *early_advice))
        self.exporter.wait_for(lambda page: page.series("target_info", target="ended"), "both JVMs")
        ending.kill()

    def metrics(self):
        return metrics_on(self.exporter.get("/metrics"))

    def status_fields(self):
        queries = ["", "?target=Workload", "?target=ended"]
        return {field for query in queries
                for field in fields_of(json.loads(self.exporter.get(f"/api/v1/status{query}")))}
