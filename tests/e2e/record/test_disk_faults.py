"""Whatever the disk does, jvmpulse goes on from memory, says why, and writes again once it can."""

import contextlib
import json
import os
import resource
import shutil
import sqlite3
import subprocess
from pathlib import Path

import pytest

from harness import wait_for
from records import FAST, Sleeper, ids, served, stored, wait_until_stored


@pytest.fixture
def sleeper(cleanup):
    return cleanup(Sleeper())


@pytest.fixture
def watch(start_exporter, sleeper, tmp_path):
    return lambda *flags, **options: start_exporter(sleeper.flag, FAST, *flags, state=tmp_path / "state",
                                                    **options)


def goes_on_from_memory(exporter, sleeper, reason):
    """Causes an incident, and returns its id."""
    sleeper.freeze()
    exporter.wait_for(
        lambda page: page.value("finding", finding="frozen") and page.reason("record") == reason,
        f"the finding, and the reason {reason}")
    collectors = json.loads(exporter.get("/api/v1/status"))["machine"]["collectors"]
    [state] = (collector for collector in collectors if collector["name"] == "record")
    assert state["reason"] == reason and state["cause"] and state["detail"]
    exporter.wait_for_log("machine: record is")
    assert exporter.get("/-/healthy") == "OK\n"
    [incident] = (incident for incident in served(exporter) if incident["closed"] is None)
    return incident["id"]


def recovers(exporter, incident, folder=None):
    exporter.wait_for(lambda page: page.reason("record") == "none", "the record to be written")
    wait_until_stored(folder or exporter.state, lambda incidents: incident in ids(incidents), "the incident")
    assert exporter.log().count("machine: record is") == 1


def on_own_tmpfs(folder, options):
    """A prefix that mounts it where only the command sees it."""
    folder.mkdir()
    script = f'mount -t tmpfs -o {options} none {folder} && exec "$@"'
    prefix = ["unshare", "--mount", "sh", "-c", script, "sh"]
    if subprocess.run([*prefix, "true"], capture_output=True).returncode != 0:
        pytest.skip("needs the right to mount a tmpfs")
    return prefix


def as_seen_by(exporter):
    return Path(f"/proc/{exporter.pid}/root{exporter.state}")


def recovers_on_tmpfs(exporter, incident, tmp_path):
    exporter.wait_for(lambda page: page.reason("record") == "none", "the record to be written")
    copy = shutil.copytree(as_seen_by(exporter), tmp_path / "copy")
    recovers(exporter, incident, copy)


def test_a_full_disk(watch, sleeper, tmp_path):
    exporter = watch(prefix=on_own_tmpfs(tmp_path / "state", "size=1m"))
    filler = as_seen_by(exporter) / "filler"
    with contextlib.suppress(OSError), open(filler, "wb", buffering=0) as file:
        while True:
            file.write(bytes(4096))
    incident = goes_on_from_memory(exporter, sleeper, "disk_full")
    filler.unlink()
    recovers_on_tmpfs(exporter, incident, tmp_path)


def test_a_limit_on_the_size_of_files(watch, sleeper):
    exporter = watch(prefix=["prlimit", "--fsize=8192:unlimited"])
    incident = goes_on_from_memory(exporter, sleeper, "disk_full")
    resource.prlimit(exporter.pid, resource.RLIMIT_FSIZE, (resource.RLIM_INFINITY, resource.RLIM_INFINITY))
    recovers(exporter, incident)


def test_a_read_only_disk(watch, sleeper, tmp_path):
    exporter = watch(prefix=on_own_tmpfs(tmp_path / "state", "ro"))
    incident = goes_on_from_memory(exporter, sleeper, "disk_read_only")
    beside = ["nsenter", f"--target={exporter.pid}", "--mount"]
    subprocess.run([*beside, "mount", "-o", "remount,rw", exporter.state], check=True)
    recovers_on_tmpfs(exporter, incident, tmp_path)


def test_a_disk_that_hangs_at_the_start_and_at_the_end(watch, sleeper, tmp_path):
    program, hang = tmp_path / "hanging_disk", tmp_path / "hang"
    source = Path(__file__).with_name("hanging_disk.c")
    subprocess.run(["cc", "-o", program, source], check=True)
    hang.touch()
    exporter = watch(prefix=[program, hang])
    incident = goes_on_from_memory(exporter, sleeper, "blocked")
    hang.unlink()
    recovers(exporter, incident)

    hang.touch()
    sleeper.thaw()
    exporter.wait_for(lambda page: page.reason("record") == "blocked" and not page.value("finding"),
                      "the hang")
    assert served(exporter)[0]["closed"]
    assert exporter.stop() == 0
    assert "the end of the record could not be written" in exporter.log()
    assert ids(stored(exporter.state)) == {incident}


def test_a_damaged_file_is_set_aside(watch, sleeper):
    first = watch()
    first.stop()
    file = first.state / "record.db"
    damaged = file.read_bytes()[:2048] + b"\xff" * (file.stat().st_size - 2048)
    file.write_bytes(damaged)
    exporter = watch()
    incident = goes_on_from_memory(exporter, sleeper, "record_damaged")
    wait_until_stored(exporter.state, lambda incidents: ids(incidents) == {incident}, "the incident")
    assert f"set aside as {file}.damaged" in exporter.log()
    assert Path(f"{file}.damaged").read_bytes() == damaged


@pytest.mark.parametrize("is_killed", [False, True])
def test_a_newer_format_is_never_touched(watch, sleeper, tmp_path, is_killed):
    with contextlib.closing(sqlite3.connect(tmp_path / "record.db")) as newer:
        newer.executescript("PRAGMA journal_mode = WAL; CREATE TABLE news(text); PRAGMA user_version = 2")
        if not is_killed:
            newer.close()
        files = {path.name: path.read_bytes() for path in tmp_path.glob("record.db*")}
    (tmp_path / "state").mkdir()
    for name, content in files.items():
        (tmp_path / "state" / name).write_bytes(content)
    exporter = watch()
    goes_on_from_memory(exporter, sleeper, "record_too_new")
    assert exporter.stop() == 0
    after = {path.name: path.read_bytes() for path in exporter.state.iterdir()}
    assert after == {**files, "record.db.lock": b""}


def test_a_second_server_waits_for_the_folder(watch, sleeper):
    first, second = watch(), watch()
    incident = goes_on_from_memory(second, sleeper, "record_in_use")
    [firsts] = ids(wait_until_stored(first.state, bool, "the first server's incident"))
    assert firsts != incident
    first.kill()
    recovers(second, incident)
    ends = {incident: None, firsts: "unwatched"}
    wait_until_stored(first.state, lambda incidents: {one["id"]: one["end"] for one in incidents} == ends,
                      "one open incident")


def test_a_folder_that_is_deleted_is_made_again(watch, sleeper):
    exporter = watch()
    wait_for(lambda: subprocess.run(["rm", "-rf", exporter.state]).returncode == 0, "the folder to go")
    sleeper.freeze()
    wait_until_stored(exporter.state, bool, "the incident")


def test_its_files_are_private_and_it_has_none_when_off(start_exporter, sleeper, tmp_path):
    home = {"HOME": str(tmp_path / "home"), "PATH": os.environ["PATH"]}
    off = start_exporter(sleeper.flag, FAST, "--no-storage", env=home)
    sleeper.freeze()
    wait_for(lambda: served(off), "the incident")
    assert off.scrape().reason("record") is None and not (tmp_path / "home").exists()

    on = start_exporter(sleeper.flag, env=home, umask=0)
    on.wait_for(lambda page: page.value("record_size_bytes"), "the record")
    modes = {str(path.relative_to(tmp_path / "home/.local")): path.stat().st_mode & 0o777
             for path in (tmp_path / "home/.local").rglob("*")}
    files = {f"state/jvmpulse/record.db{ending}": 0o600 for ending in ("", "-wal", "-shm", ".lock")}
    assert modes == {"state": 0o700, "state/jvmpulse": 0o700, **files}
