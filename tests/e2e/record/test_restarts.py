"""jvmpulse goes on after its own restart, and a SIGKILL loses nothing that is 5 s old.

JVMPULSE_KILLS=200 gives the test of SIGKILLs its full count."""

import concurrent.futures
import contextlib
import json
import os
import random
import shutil
import sqlite3
import subprocess
import time
import uuid

import pytest

from harness import BINARY, Child, Exporter
from records import FAST, Sleeper, ids, served, stored, wait_until_stored


def names(page):
    return {int(labels["pid"]): labels["target"] for labels, _ in page.series("target_info")}


def exits(page):
    return {(labels["target"], labels["reason"]): count for labels, count in page.series("target_exits_total")
            if count}


def test_names_exits_and_open_findings_go_on(start_exporter, cleanup):
    sleepers = [cleanup(Sleeper()) for _ in range(3)]
    flags = (FAST, *(sleeper.flag for sleeper in sleepers))
    first = start_exporter(*flags)
    before = names(first.wait_for(lambda page: len(names(page)) == 3, "the targets"))
    seen, lone, unseen = sorted(sleepers, key=lambda sleeper: before[sleeper.pid])
    seen.kill()
    lone.freeze()
    unseen.freeze()
    incidents = wait_until_stored(first.state, lambda found: len(found) == 3, "an exit and two findings")
    counted = exits(first.wait_for(exits, "the exit"))
    first.kill()
    unseen.kill()

    second = start_exporter(*flags, state=first.state)
    page = second.scrape()
    assert names(page) == {lone.pid: "sleep-2"}
    assert exits(page) == {**counted, ("sleep-3", "unknown"): 1}
    assert page.value("finding", target="sleep-2", finding="frozen") == 1 and not page.value("all_clear")
    ended = {target["name"]: target for target in json.loads(second.get("/api/v1/status"))["ended_targets"]}
    assert ended.keys() == {"sleep", "sleep-3"}
    assert "while jvmpulse was down" in ended["sleep-3"]["exit"]["evidence"]
    assert [finding["name"] for finding in ended["sleep-3"]["findings"]] == ["frozen"]

    lone.thaw()
    second.wait_for(lambda page: not page.value("finding"), "the finding to close")
    assert second.stop() == 0
    after = stored(first.state)
    assert {(one["target"], one["end"]) for one in after if one["kind"] == "finding"} == {
        ("sleep-2", "cleared"), ("sleep-3", "exit")}
    [missed] = (one for one in after if one["id"] not in ids(incidents))
    assert (missed["target"], missed["kind"], missed["seen"]) == ("sleep-3", "exit", False)
    assert exits(start_exporter(*flags, state=first.state).scrape()) == exits(page)


def test_advised_sizes_outlast_jvmpulse_and_the_jvm(start_jvm, start_exporter):
    tag = f"-Dtest={uuid.uuid4().hex}"
    flags = (f"--target.match=^\\S*java .*{tag}", "--sizing.min-window=10s", "--sample.interval=500ms")

    def start_service():
        return start_jvm("pool=work:1:0.05", "garbage=10", options=[tag, "-Xmn8m"])

    def advice(page):
        return {labels["setting"]: value for labels, value in page.series("advised_cpu_cores")}

    jvm = start_service()
    first = start_exporter(*flags)
    first.wait_for(advice, "the advice", timeout=120)
    jvm.rest()
    page = first.scrape()
    assert first.stop() == 0
    watched, forecasts = page.value("advice_window_seconds"), page.value("forecast_scored_total")

    def goes_on(later):
        # Peaks can only have risen between the last scrape and the end.
        assert all(advice(later)[setting] >= cores for setting, cores in advice(page).items())
        assert later.value("advised_memory_bytes", setting="heap")
        assert later.value("advice_window_seconds") >= watched

    second = start_exporter(*flags, state=first.state)
    goes_on(second.scrape())
    second.wait_for(lambda page: (page.value("forecast_scored_total") or 0) >= forecasts, "the scores",
                    timeout=30)
    jvm.kill()
    second.wait_for(exits, "the exit")
    successor = start_service()
    goes_on(second.wait_for(lambda page: names(page) == {successor.pid: "Workload"}, "the next JVM"))
    for path in first.state.iterdir():
        assert tag.encode() not in path.read_bytes()


def kill_amid_incidents(exporter, sleepers, chance):
    """Returns the incidents that it had known for 5 s."""
    first_seen = {}
    end = time.monotonic() + chance.uniform(5, 9)
    while (left := end - time.monotonic()) > 0 or not first_seen:
        chance.choice([Sleeper.freeze, Sleeper.thaw])(chance.choice(sleepers))
        for incident in ids(served(exporter)):
            first_seen.setdefault(incident, time.monotonic())
        time.sleep(max(0.01, min(left, chance.uniform(0, 0.5))))
    end = time.monotonic()
    exporter.kill()
    return {incident for incident, seen in first_seen.items() if end - seen >= 5}


def kill_again_and_again(folder, seed, kills):
    """Returns how many incidents are left."""
    chance = random.Random(seed)
    owed = set()
    folder.mkdir()
    with contextlib.ExitStack() as stack:
        sleepers = [stack.enter_context(Sleeper()) for _ in range(3)]
        # The least size makes checkpoints frequent.
        flags = (FAST, "--storage.max-size=1MB", *(sleeper.flag for sleeper in sleepers))
        for kill in range(kills):
            if kill % 2 == 0:
                with Exporter(folder / "log", *flags, state=folder / "state") as exporter:
                    owed |= kill_amid_incidents(exporter, sleepers, chance)
            else:  # while it takes up the record
                with Child([BINARY, "--web.listen-address=127.0.0.1:0", *flags], state=folder / "state",
                           stderr=subprocess.DEVNULL):
                    time.sleep(chance.uniform(0, 0.2))
            found = ids(stored(folder / "state"))
            assert owed <= found
            owed = found
            copy = shutil.copytree(folder / "state", folder / "copy")
            assert not (copy / "record.db.damaged").exists()
            with contextlib.closing(sqlite3.connect(copy / "record.db")) as database:
                assert database.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
            shutil.rmtree(copy)
    return len(owed)


@pytest.mark.quiet  # the 5 s are promised of a jvmpulse that gets its turn on the CPU and the disk
def test_sigkills_leave_a_record_that_opens_and_has_every_incident(tmp_path):
    kills = int(os.environ.get("JVMPULSE_KILLS", 6))
    servers = max(1, kills // 16)
    with concurrent.futures.ThreadPoolExecutor(servers) as pool:
        runs = [pool.submit(kill_again_and_again, tmp_path / str(seed), seed, -(-kills // servers))
                for seed in range(servers)]
    print(sum(run.result() for run in runs), "incidents outlasted", kills, "kills")
    assert all(run.result() > 0 for run in runs)


def test_a_sigkill_leaves_the_charts_that_led_to_an_incident(start_exporter, cleanup):
    sleeper = cleanup(Sleeper())
    first = start_exporter(FAST, sleeper.flag)
    began = time.time()
    first.wait_for(lambda page: page.value("process_cpu_usage_cores") is not None and time.time() - began > 4,
                   "two steps of history")
    sleeper.freeze()
    [incident] = wait_until_stored(first.state, bool, "the incident")
    first.kill()
    with contextlib.closing(sqlite3.connect(first.state / "record.db")) as database:
        since, until = database.execute("SELECT min(since), max(until) FROM history").fetchone()
    assert since <= began and until >= incident["opened"] - 0.001
