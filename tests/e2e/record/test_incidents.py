"""`jvmpulse incidents` and its route: the morning after, with a server and with none."""

import json
import os
import re
import shutil
import signal
import subprocess
import tempfile
import urllib.error
import urllib.request
from pathlib import Path

import pytest

from harness import BINARY, LOOPBACK, ROOT, Child, Exporter, wait_for
from jdks import java_of
from stacks.shop import Shop, holds_secret
from views.browser import start_browser

NOBODY = 65534


def run(*arguments, prefix=(), binary=BINARY, **variables):
    """With no record in sight but those that `variables` lead to."""
    return subprocess.run([*prefix, binary, *map(str, arguments)], capture_output=True, text=True,
                          timeout=120, env={"PATH": os.environ["PATH"], "TZ": "UTC", **variables})


def output_of(*arguments, **options):
    done = run(*arguments, **options)
    assert done.returncode == 0, done.stderr
    return done.stdout


def incidents_in(folder):
    done = run("incidents", "--format=json", f"--storage.path={folder}")
    return json.loads(done.stdout)["incidents"] if done.returncode == 0 else []


def await_incident(folder, timeout=120, **fields):
    return wait_for(lambda: [each for each in incidents_in(folder) if fields.items() <= each.items()],
                    f"{fields} in the record", timeout)[0]


@pytest.fixture(scope="module")
def night(tmp_path_factory):
    """A deadlocked JVM was killed, and then jvmpulse. Gives the record's folder, and what the server said."""
    folder = tmp_path_factory.mktemp("state") / "jvmpulse"
    with Shop() as shop, Exporter(folder.with_name("log"), f"--target.pid={shop.pid}",
                                  f"--storage.path={folder}") as exporter:
        wait_for(lambda: any(each["name"] == "deadlock" and each["attachments"]
                             for each in incidents_in(folder)), "the deadlock with its stacks", 120)
        shop.kill()
        await_incident(folder, kind="exit")
        server = [f"--server={exporter.url}", "--server.timeout=60s"]
        deadlock = await_incident(folder, name="deadlock", end="exit")["id"]

        def said_of_what_is_stored():
            """The exit's evidence may follow at any time, so the server is left stopped."""
            listed = json.loads(exporter.get("/api/v1/incidents"))["incidents"]
            said = {"list": output_of("incidents", "--since=1h", shop.pid, *server),
                    "deadlock": output_of("incidents", f"--id={deadlock}", *server),
                    "no such": run("incidents", "Shoe", *server)}
            exporter.process.send_signal(signal.SIGSTOP)
            os.waitid(os.P_PID, exporter.pid, os.WSTOPPED | os.WEXITED | os.WNOWAIT)
            if incidents_in(folder) == listed:
                return said
            exporter.process.send_signal(signal.SIGCONT)
            return None
        return folder, wait_for(said_of_what_is_stored, "the server and its record to agree")


def stories_in(text):
    return text.split("\n\n", 1)[1].rsplit("\n\n", 1)[0]


def test_it_tells_the_finding_and_the_exit_as_the_server_did(night):
    folder, said = night
    text = output_of("incidents", f"--storage.path={folder}")
    assert "No jvmpulse writes it now" in text and "reaches back to" in said["list"]
    assert stories_in(text) == stories_in(said["list"])
    assert re.search(r"\nShop \(pid \d+, hotspot 21.*critical: .*\(deadlock\).*until the exit.*"
                     r"Kept: stacks.*\d\d:\d\d:\d\d  exit: ", text, re.DOTALL)


def test_one_incident_comes_with_its_stacks(night):
    folder, said = night
    flags = [f"--id={await_incident(folder, name='deadlock')['id']}", f"--storage.path={folder}"]
    text = output_of("incidents", *flags)
    assert text == said["deadlock"]
    assert re.search(r"5 threads of clerk.*    at Shop.book\(Shop.java:\d+\)", text, re.DOTALL)
    whole = output_of("incidents", "--format=json", *flags)
    assert not holds_secret(whole.encode()) and "clerk-1" not in whole
    assert "no incident with the id" in run("incidents", "--id=0", flags[1]).stderr


def test_times_are_typed_and_shown_in_the_local_zone(night):
    flag = f"--storage.path={night[0]}"
    clock = re.search(r"(\d\d:\d\d:\d\d)  exit", output_of("incidents", flag, TZ="JST-9"))[1]
    since_then = output_of("incidents", flag, f"--since={clock}", TZ="JST-9")
    assert re.search(f"1 exit since .* {clock} JST", since_then)
    assert "no finding and no exit until" in output_of("incidents", flag, "--until=2 days ago")
    refusal = run("incidents", flag, "--since=last night")
    assert refusal.returncode == 2 and "2h, 03:00, yesterday" in refusal.stderr


def test_an_unknown_target_is_answered_with_the_known_ones(night):
    folder, said = night
    for refusal in (said["no such"], run("incidents", "Shoe", f"--storage.path={folder}")):
        assert refusal.returncode == 3 and "the name Shoe; it has Shop" in refusal.stderr


def test_it_finds_the_record_with_no_flag(night, tmp_path):
    folder = night[0]
    assert f"The record in {folder} " in output_of("incidents", STATE_DIRECTORY=str(folder))
    assert f"The record in {folder} " in run("incidents", XDG_STATE_HOME=str(folder.parent)).stdout
    absent = run("incidents", f"--storage.path={tmp_path}")
    assert absent.returncode == 1 and f"there is no record in {tmp_path}" in absent.stderr


def test_the_units_record_takes_sudo(night, cleanup):
    """In a /var/lib of its own, laid out as DynamicUser does."""
    def in_var_lib(*user):
        script = f'mount --bind {root}/lib /var/lib && exec "$@"'
        return ["unshare", "--mount", "sh", "-c", script, "sh", *user]
    root = Path(cleanup(tempfile.TemporaryDirectory()))
    root.chmod(0o755)
    (root / "lib/private").mkdir(0o700, parents=True)
    if subprocess.run(in_var_lib("true"), stderr=subprocess.DEVNULL).returncode != 0:
        pytest.skip("needs the right to make a mount namespace")
    kept = shutil.copytree(night[0], root / "lib/private/jvmpulse")
    (root / "lib/jvmpulse").symlink_to("private/jvmpulse")
    subprocess.run(["chown", "-R", "61234:61234", kept], check=True)
    before = {file.name: file.stat().st_uid for file in kept.iterdir()}

    found = run("incidents", prefix=in_var_lib(), HOME=str(root))
    assert "The record in /var/lib/jvmpulse " in found.stdout and found.stderr == ""
    assert {file.name: file.stat().st_uid for file in kept.iterdir()} == before
    refusal = run("incidents", binary=shutil.copy(BINARY, root), HOME=str(root),
                  prefix=in_var_lib("setpriv", f"--reuid={NOBODY}", f"--regid={NOBODY}", "--clear-groups"))
    assert refusal.returncode == 1 and re.search("/var/lib/jvmpulse .* use sudo", refusal.stderr)


def test_the_route_is_closed_as_stacks_are_and_says_when_nothing_is_stored(start_exporter):
    exporter = start_exporter("--target.match=^no such process$", "--no-storage")

    def status_of(query, **headers):
        with pytest.raises(urllib.error.HTTPError) as refusal:
            LOOPBACK.open(urllib.request.Request(f"{exporter.url}/api/v1/incidents{query}", headers=headers))
        return refusal.value.status
    assert status_of("", Host="shop.example") == 403
    assert [status_of(query) for query in ("?since=soon", "?limit=0", "?id=0", "?target=x")] == [
        400, 400, 404, 404]
    answer = json.loads(exporter.get("/api/v1/incidents"))
    assert answer["incidents"] == [] and "--no-storage" in answer["notes"][0]


def test_a_command_that_reads_a_jvm_takes_the_servers_name_for_it(start_jvm, start_exporter, tmp_path):
    """By itself it would find both at once, and call neither of them "second"."""
    jvms = [start_jvm("pool=idle:1:0") for _ in range(2)]
    rules = [{"pid": jvm.pid, "name": name} for jvm, name in zip(jvms, ("first", "second"))]
    (tmp_path / "jvmpulse.yml").write_text(json.dumps({"target": {"rules": rules}}))
    start_exporter(f"--config.file={tmp_path}/jvmpulse.yml", f"--storage.path={tmp_path}",
                   *(f"--target.pid={jvm.pid}" for jvm in jvms))
    wait_for(lambda: run("incidents", "second", STATE_DIRECTORY=str(tmp_path)).returncode == 0, "the name")
    dump = output_of("threads", "second", "--format=json", STATE_DIRECTORY=str(tmp_path))
    assert json.loads(dump)["pid"] == jvms[1].pid
    top = output_of("top", "second", "--duration=100ms", *(f"--target.pid={jvm.pid}" for jvm in jvms),
                    STATE_DIRECTORY=str(tmp_path))
    assert f": pid {jvms[1].pid}" in top and f": pid {jvms[0].pid}" not in top


@pytest.mark.skipif("JVMPULSE_WHOLE_NIGHT" not in os.environ, reason="takes minutes: ./dev test night")
@pytest.mark.timeout(900)
def test_a_leak_and_a_hung_backend_are_explained_after_everything_has_died(cleanup, tmp_path):
    subprocess.run(["javac", "-d", tmp_path, *(ROOT / "demo/shop").glob("*.java")], check=True)
    folder = tmp_path / "record"

    def start(fault):
        return cleanup(Child([java_of(21), "-Xmx64m", "-XX:+UseG1GC", "-XX:+ExitOnOutOfMemoryError",
                              "-cp", tmp_path, "shop.Shop", fault], stdout=subprocess.DEVNULL))
    rules = [{"match": f"{tmp_path} shop.Shop {fault}", "name": fault} for fault in ("leak", "hang")]
    (tmp_path / "jvmpulse.yml").write_text(json.dumps({"target": {"rules": rules}}))
    exporter = cleanup(Exporter(tmp_path / "log", f"--config.file={tmp_path}/jvmpulse.yml",
                                f"--storage.path={folder}", f"--target.match={tmp_path} shop.Shop"))
    leaking, hanging = start("leak"), start("hang")

    def has_finding_on_the_backend(page):
        return any("Reports.monthly" in finding["evidence"] for target in json.loads(page)["targets"]
                   for finding in target["findings"])
    wait_for(lambda: has_finding_on_the_backend(exporter.get("/api/v1/status")), "the hang", 300)
    hanging.kill()  # as its liveness probe would have it
    start("hang")
    assert leaking.process.wait(600) == 3
    start("leak")
    for name in ("leak", "hang"):
        wait_for(lambda: await_incident(folder, kind="exit", target=name)["restarted"], f"{name} to restart")
    exporter.kill()

    def story_of(name):
        text = output_of("incidents", name, STATE_DIRECTORY=str(folder))
        print(text)
        return text
    assert re.search(r"Look at: static shop.Carts.open\n.*until the exit.*exit: .*\(out_of_memory_error\).*"
                     r"The next JVM of this name started", story_of("leak"), re.DOTALL)
    assert re.search(r"shop.Reports.monthly:\d+.*until the exit.*exit: Killed.*"
                     r"The next JVM of this name started", story_of("hang"), re.DOTALL)

    for name, cause in (("leak", "static shop.Carts.open"), ("hang", "shop.Reports.monthly")):
        report = tmp_path / f"{name}.html"
        report.write_text(output_of("report", name, STATE_DIRECTORY=str(folder)))
        with start_browser() as browser:
            browser.open(report.as_uri(), 1280)
            browser.wait_for_charts("cpu", "heap", "memory")
            assert "started again" in " ".join(browser.texts(".story li"))
            assert cause in " ".join(browser.texts(".finding"))
            assert cause in " ".join(browser.texts(".holder, .frames"))
        died = await_incident(folder, kind="exit", target=name)
        pieces = json.loads(re.search('class="history">(.*?)</script>', report.read_text())[1])
        times = [time for piece in pieces for time in piece["gauges"]["time"] if time <= died["opened"]]
        assert min(times) < died["started"] + 30 and max(times) > died["last_seen"] - 10
