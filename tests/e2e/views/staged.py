"""A server on loopback that gives the exporter's own page, with made-up answers from its routes."""

import functools
import json
import tempfile
import threading
import time
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import parse_qsl, urlsplit

import staged_data as data
from harness import Exporter
from staged_data import DEATH, LEAK, MIB, RUNAWAY, STUCK

DAY = 86400
REFUSAL = ("This request comes from another address than 127.0.0.1 or ::1, with no password. Ask localhost "
           "directly, as through `kubectl port-forward`; or start jvmpulse with --web.share-code.")


@functools.cache
def real_page():
    with tempfile.TemporaryDirectory() as folder:
        with Exporter(Path(folder, "log"), "--target.match=^no such process$") as exporter:
            return exporter.get("/")


@dataclass
class StagedJvm:
    name: str
    state: str = "calm"
    findings: list = field(default_factory=list)
    runs_out: str = ""
    exit: dict = None  # of the JVM that had its name before
    is_idle: bool = False

    def row(self):
        headline = (f"{self.exit['title']}, 4 min ago; restarted" if self.state == "died"
                    else self.findings[0]["title"] if self.findings else "No findings")
        runs_out = {"text": self.runs_out, "severity": self.runs_out and "warning"}
        return [self.name, headline, runs_out, "0.62 of 2", "0.4%", "310 of 512 MiB", "523 of 768 MiB", "3 h"]

    def entry(self):
        first = {"name": "exit"} if self.state == "died" else self.findings[0] if self.findings else {}
        return {"name": self.name, "state": self.state, "finding": first.get("name"),
                "subject": first.get("subject")}

    def view(self):
        lit = self.findings[0]["severity"] if self.findings else None
        figures = [("CPU", "0.62", "of 2 cores (quota), over the last 15 s", None),
                   ("Time in pauses", "0.4%", "of the last 15 s", None),
                   ("Heap", "310 MiB", "of 512 MiB", lit)]
        limits = data.table(
            "limits", "What can run out", "Resource:words Used:number? Limit:number Full:number Trend:words",
            [["heap after GC", "268 MiB", "512 MiB", {"text": "52%", "meter": 0.52, "severity": lit},
              {"text": "full in 19 min" if self.runs_out else "no steady growth in 3 h", "severity": lit}]])
        return {"title": self.name, "description": "sales/shop-x7k2p/web, pid 7, hotspot 21.0.10, g1, up 3 h",
                "state": self.state, "has_died": self.state == "died", "exit": self.exit,
                "verdict": {"title": None if self.findings else "No findings", "sentences": ["Checked."]},
                "restart": self.exit and f"The JVM before this one ended 4 min ago. {self.exit['title']}.",
                "findings": self.findings, "tables": [limits], "notes": ["The JVM counts 2 processors."],
                "figures": [dict(zip(("label", "value", "note", "severity"), one)) for one in figures],
                "sources": [{"title": "threads", "state": "ok", "summary": ""}],
                "why_no_pauses": "No pauses in this time."}


class StagedExporter(ThreadingHTTPServer):
    """A stuck JVM, one that died of a leak and was restarted, two that leak, one that spins, an idle one,
    and one that only the record has. Its record reaches back three days."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}/"
        self.page = real_page()
        self.began = began = float(int(time.time()))
        self.skipped_seconds = 0
        self.asked = []
        self.shares_code = True
        self.record_problem = None
        self.dump, self.profile = data.dump("shop"), data.profile("shop")
        self.jvms = [StagedJvm("orders", "failed", [STUCK]),
                     StagedJvm("shop", "died", exit={**DEATH, "time": began - 240}),
                     StagedJvm("carts", "troubled", [LEAK], "in 19 min: heap"),
                     StagedJvm("billing", "troubled", [LEAK], "in 5 h: heap"),
                     StagedJvm("search", "troubled", [RUNAWAY]), StagedJvm("idle", is_idle=True)]
        self.incidents = []
        self.add_incident("night-job", LEAK, began - 2 * DAY - 900, began - 2 * DAY, "memory", end="exit")
        self.add_exit("night-job", began - 2 * DAY)
        self.add_incident("orders", STUCK, began - DAY, began - DAY + 400, "threads", end="cleared")
        self.add_incident("shop", LEAK, began - 1500, began - 240, "memory", "memory", end="exit")
        self.add_incident("carts", LEAK, began - 400, None, "memory")
        self.add_exit("shop", began - 240)
        self.add_incident("search", RUNAWAY, began - 180, None, "profile")
        self.add_incident("orders", STUCK, began - 45, None, "threads")

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=[0.05], daemon=True).start()
        return self

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()

    def now(self):
        return time.time() + self.skipped_seconds

    def add_incident(self, target, finding, opened, closed, *kept, **more):
        number = f"{len(self.incidents):012x}"
        self.incidents.insert(0, {
            "id": number, "kind": "finding", "target": target, "life": target, "opened": opened,
            "closed": closed, "description": "pid 7, hotspot 21.0.10, g1", **finding, **more,
            "attachments": [{"id": f"{number}-{place}", "kind": kind, "time": opened + 20 * place}
                            for place, kind in enumerate(kept)]})

    def add_exit(self, target, at):
        words = {**DEATH, "name": DEATH["reason"], "severity": "critical", "subject": None}
        self.add_incident(target, words, at, at, "threads", "memory", kind="exit")

    def history_of(self, name, since, until, step):
        exits = [{**DEATH, "time": one["opened"]} for one in self.incidents
                 if (one["kind"], one["target"]) == ("exit", name)]
        died = exits[0]["time"] if exits else self.began + 1140
        leaks = name in ("shop", "carts", "night-job")

        def heap_at(at):
            return MIB * (max(90, 450 - (died - at) * 13 / 60) if leaks and at <= died else 90)

        return data.history(since, until, step, heap_at, exits, is_idle=name == "idle")

    def body_of(self, route, parameters):
        answer = getattr(self, f"get_{route}", lambda **_: None)(**parameters)
        return answer and json.dumps(answer)

    def get_status(self, target=None):
        def summary(jvm):
            detail = jvm.name == target and {
                "view": jvm.view(), "history": self.history_of(target, self.now() - 600, self.now(), 2)}
            return {"name": jvm.name, "pid": 7, "findings": jvm.findings,
                    "verdict": "findings" if jvm.findings else "clear", **(detail or {})}

        columns = "Service:name State:words Runs_out:words Cores:number GC:number Heap:number? " \
                  "Memory:number? Up:number?"
        return {"time": self.now(), "age_seconds": 0.2, "interval_seconds": 1, "metrics_path": "/metrics",
                "targets": [summary(jvm) for jvm in self.jvms], "ended_targets": [],
                "view": {"machine": "machine 31% busy on 8 CPUs", "search": "", "record": self.record_problem,
                         "behind": data.BEHIND, "entries": [jvm.entry() for jvm in self.jvms],
                         "table": data.table("jvms", "All JVMs, worst first", columns,
                                             [jvm.row() for jvm in self.jvms])}}

    def get_history(self, target, since=None, until=None):
        is_running = any(jvm.name == target for jvm in self.jvms)
        newest = self.now() if is_running else self.began - 2 * DAY
        oldest = self.began - 3 * DAY if is_running or target == "night-job" else None
        until = min(float(until or newest), newest)
        since = float(since or until - 600)
        step = max(10, round((until - since) / 1000))
        start = max(since, oldest or until + 1)
        return {"oldest": oldest, "newest": oldest and newest, "since": since, "until": until,
                "history": self.history_of(target, start, until, step)}

    def get_incidents(self, target=None, **wanted):
        if "id" not in wanted:
            return {"notes": [],
                    "incidents": [one for one in self.incidents if target in (None, one["target"])]}
        for one in self.incidents:
            if one["id"] == wanted["id"]:
                return {**one, "attachments": [{**kept, "data": getattr(self, f"get_{kept['kind']}")()}
                                               for kept in one["attachments"]]}
        return None

    def get_threads(self, **_):
        return self.dump

    def get_profile(self, **_):
        return self.profile

    def get_memory(self, **_):
        return data.memory("shop", self.began)


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        address = urlsplit(self.path)
        route = address.path.removeprefix("/api/v1/")
        parameters = dict(parse_qsl(address.query))
        self.server.asked.append((route, parameters))
        if route == "/":
            return self.send(200, "text/html; charset=utf-8", self.server.page)
        if route not in ("status", "history") and not self.server.shares_code:
            return self.send(403, "text/plain", REFUSAL)
        if body := self.server.body_of(route, parameters):
            return self.send(200, "application/json", body)
        self.send(404, "text/plain", "There is no such thing.")

    def send(self, status, content_type, text):
        body = text.encode()
        try:
            self.send_response(status)
            self.send_header("Content-Type", content_type)
            self.send_header("Content-Length", len(body))
            self.end_headers()
            self.wfile.write(body)
        except ConnectionError:
            pass  # the page has gone on to another view

    def log_message(self, *_):
        pass
