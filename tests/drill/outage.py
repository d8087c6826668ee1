"""Stages an outage of a real server, and holds jvmpulse to what it must say of any outage."""

import time

from harness import BINARY, Child
from protocols import SECRET
from stage import Moment, critical_findings

CRITICAL_WITHIN = 60  # seconds from the first failed request
NO_ALL_CLEAR_AFTER = 30
WATCHED_FOR = 36
COMMANDS = (["check"], ["top", "--once"])


class Watcher:
    """One exporter, and the commands that are run with its flags."""

    def __init__(self, stage, server, *flags):
        self.stage = stage
        self.main = server.kind.main
        self.flags = [f"--target.pid={server.jvm.pid}", *flags]
        self.name = " ".join(flags) or "by default"
        self.exporter = stage.start_exporter(*self.flags)
        self.moments = []
        self.commands = []
        self.texts = []

    def record(self):
        self.moments.append(Moment(time.monotonic() - self.stage.began, self.exporter.peek()))
        if len(self.moments) % 5 == 0:
            self.texts.append(self.exporter.get("/api/v1/status"))

    def start_commands(self):
        for words in COMMANDS:
            path = self.stage.new_file(words[0], "txt")
            with open(path, "w") as output:
                command = [*self.stage.first_in_line(), BINARY, *words, *self.flags]
                child = self.stage.enter_context(Child(command, stdout=output, stderr=output))
            self.commands.append((words[0], child, path))

    def paged_after(self):
        return next((moment.time for moment in self.moments if critical_findings(moment.page)), None)

    def is_done(self):
        ended = all(child.process.poll() is not None for _, child, _ in self.commands)
        return ended and self.paged_after() is not None

    def check_subjects(self, subject, check):
        said = {pair for moment in self.moments for pair in critical_findings(moment.page).items()}
        if subject[0].isdigit():
            last = critical_findings(self.moments[-1].page)
            check(subject in last.values(), f"no finding has the subject {subject}: {last}")
        else:
            check(all(its.partition(":")[0] == subject for _, its in said), f"not {subject}: {sorted(said)}")
            check(len(said) == len(dict(said)), f"a subject changed: {sorted(said)}")

    def score(self, subject):
        """`subject` is an address, or a method, which stands for any one of its lines."""
        def check(holds, fault):
            self.stage.check(holds, f"{self.name}: {fault}")

        after = self.paged_after()
        check(after is not None and after <= CRITICAL_WITHIN, f"nothing critical within {CRITICAL_WITHIN} s")
        last = critical_findings(self.moments[-1].page)
        if after is not None:
            self.stage.note(f"{self.name}: {', '.join(sorted(last))} after {after:.0f} s")
            check(all(critical_findings(moment.page) for moment in self.moments if moment.time > after),
                  "the critical finding was withdrawn")
        green = [moment.time for moment in self.moments
                 if moment.time > NO_ALL_CLEAR_AFTER and moment.page.value("all_clear")]
        check(not green, f"an all-clear after {max(green, default=0):.0f} s")
        if subject:
            self.check_subjects(subject, check)
        for name, child, path in self.commands:
            self.texts.append(path.read_text())
            check(child.process.poll() is not None, f"{name} did not end")
            check(self.main in self.texts[-1], f"{name} did not show the JVM")
            check("no findings" not in self.texts[-1].lower(), f"{name} said: no findings")
        texts = [*self.texts, self.exporter.log(), *(moment.page.text for moment in self.moments)]
        check(not any(SECRET in text for text in texts), "a secret came out")


def stage_outage(stage, server, cause, rate=10, names_backend=False, guilty=None):
    """Serves `rate` requests a second, calls `cause`, and watches with and without the JVM's memory.

    With it, the `guilty` method must be the subject of each critical finding.
    """
    clients = server.clients
    watchers = [Watcher(stage, server, "--no-read-memory"), Watcher(stage, server)]  # the last is the stage's
    clients.rate = rate
    page = stage.watch(8)
    stage.check(clients.outcomes["answered"] > 1 and not critical_findings(page), "it was never healthy")

    clients.first_failure = None
    cause()
    stage.watch(60, until=lambda _: clients.first_failure)
    if not stage.check(clients.first_failure, "no request failed"):
        return
    stage.began = clients.first_failure

    def record(_):
        for watcher in watchers:
            watcher.record()
        return time.monotonic() - stage.began > WATCHED_FOR and all(each.is_done() for each in watchers)

    for watcher in watchers:
        watcher.start_commands()
    stage.watch(15, until=record)
    watchers[-1].start_commands()
    stage.watch(75, until=record)
    backend = f"127.0.0.1:{server.backend.port}" if names_backend else None
    watchers[0].score(backend)
    watchers[1].score(guilty or backend)
    if guilty and backend:
        stage.check_said("requests_unanswered", "remedy", backend)
