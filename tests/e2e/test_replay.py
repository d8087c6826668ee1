"""`jvmpulse replay` as a program: its flags and pipes, its limits, and logs fresh from a JVM."""

import gzip
import json
import re
import subprocess
import sys
import tarfile

import pytest

from harness import BINARY, ROOT, Page, wait_for

sys.path.append(str(ROOT / "tests" / "bench"))
from replay_bench import EXAMPLE_LOG, long_log, replay_stream  # noqa: E402

MEMORY_CAP = ["prlimit", f"--data={256 << 20}"]
MEBIBYTE = 1 << 20
PAUSE = b"[1.000s] GC(0) Pause Young (Normal) (G1 Evacuation Pause) 9M->2M(64M) 8.244ms\n"


def replay(*arguments, prefix=(), **options):
    return subprocess.run([*prefix, BINARY, "replay", *arguments], capture_output=True, timeout=60, **options)


def pauses_of(result):
    assert (result.returncode, result.stderr) == (0, b"")
    return [json.loads(line) for line in result.stdout.splitlines()]


def test_the_manual_shows_what_the_example_gives():
    assert replay(EXAMPLE_LOG, check=True).stdout.decode() in (ROOT / "docs" / "replay.md").read_text()


def test_promtool_accepts_the_page():
    page = replay("--format=prometheus", EXAMPLE_LOG, check=True).stdout
    subprocess.run(["promtool", "check", "metrics"], input=page, check=True)
    assert Page(page.decode()).value("target_info", gc="g1", version="21.0.10") == 1


def test_standard_input_may_be_gzip():
    assert len(pauses_of(replay("--format=jsonl", "-", input=EXAMPLE_LOG.read_bytes()))) == 61


def test_forecast_flags_apply():
    last = pauses_of(replay("--format=jsonl", "--forecast.sigma=0", EXAMPLE_LOG))[-1]
    assert last["planning"] == last["expected"]


@pytest.mark.parametrize("collector", ["G1", "Parallel", "Serial", "Z", "Shenandoah"])
def test_a_rotated_log_from_a_real_jvm_gives_every_pause(collector, start_jvm, tmp_path):
    def logged():
        return re.findall(r"GC\(\d+\) .*Pause .* ([\d.]+)ms\n", (tmp_path / "whole.txt").read_text())

    log_to = f"-Xlog:gc*:file={tmp_path}"
    jvm = start_jvm("garbage=200", options=[
        f"-XX:+Use{collector}GC", "-Xmx48m", f"{log_to}/whole.txt",
        f"{log_to}/gc.log::filecount=1000,filesize=4k"])
    wait_for(lambda: (tmp_path / "gc.log.002").exists() and len(logged()) >= 10, "rotations and pauses")
    jvm.rest()
    jvm.process.terminate()
    jvm.process.wait()

    replayed = pauses_of(replay("--format=jsonl", *sorted(tmp_path.glob("gc.log*"))))
    assert [pause["seconds"] * 1000 for pause in replayed] == pytest.approx([float(ms) for ms in logged()])


@pytest.mark.parametrize("share_copied", [1, 0.6])
def test_a_log_and_its_copy_count_once(tmp_path, share_copied):
    text = gzip.decompress(EXAMPLE_LOG.read_bytes())
    (tmp_path / "gc.log").write_bytes(text)
    (tmp_path / "gc.log.gz").write_bytes(gzip.compress(text[:int(len(text) * share_copied)]))
    alone = replay("gc.log", cwd=tmp_path).stdout
    for names in (["gc.log", "gc.log.gz"], ["gc.log.gz", "gc.log"]):
        result = replay(*names, cwd=tmp_path, check=True)
        assert result.stdout == alone
        assert result.stderr.count(b"note: skipped, since all its text is also in gc.log") == 1


def test_logs_that_only_begin_alike_are_both_read(tmp_path):
    (tmp_path / "gc.log.0").write_bytes(PAUSE * 300 + PAUSE.replace(b"8.244", b"1.000"))
    (tmp_path / "gc.log").write_bytes(PAUSE * 301)
    assert len(pauses_of(replay("--format=jsonl", *tmp_path.iterdir()))) == 602


@pytest.mark.parametrize("mode, tar_format", [("w", tarfile.PAX_FORMAT), ("w:gz", tarfile.GNU_FORMAT)])
def test_a_tar_archive_is_refused(tmp_path, mode, tar_format):
    (tmp_path / "gc.log").write_bytes(PAUSE * 2)
    with tarfile.open(tmp_path / "logs", mode, format=tar_format) as archive:
        archive.add(tmp_path / "gc.log")
    result = replay(tmp_path / "logs")
    assert (result.returncode, result.stdout) == (1, b"")
    assert b"logs: it is neither plain text nor gzip of that; unpack an archive first" in result.stderr


def example_in_json(key, **more):
    lines = gzip.decompress(EXAMPLE_LOG.read_bytes()).decode().splitlines(keepends=True)
    return "".join(json.dumps({key: line, **more}, separators=(",", ":")) + "\n" for line in lines).encode()


def test_dockers_json_file_gives_the_same_as_the_plain_log():
    wrapped = example_in_json("log", stream="stdout", time="2026-12-25T20:52:42.123456789Z")
    plain = gzip.decompress(EXAMPLE_LOG.read_bytes())
    assert replay("-", input=wrapped, check=True).stdout == replay("-", input=plain, check=True).stdout


def test_a_log_in_other_json_is_not_taken_for_one_without_pauses():
    result = replay("-", input=example_in_json("message"))
    assert result.returncode == 1
    assert result.stderr.startswith(b"jvmpulse: standard input: ")
    assert b"No pauses" not in result.stdout


def test_a_log_without_pauses_is_no_failure():
    assert b"No pauses" in replay("-", input=b"[0.004s][info][gc] Using G1\n", check=True).stdout


def test_memory_is_flat_on_a_log_ten_times_as_long():
    (_, short), (result, long) = (replay_stream(BINARY, long_log(megabytes)) for megabytes in (10, 100))
    assert re.search(r"^6\d\d\d pauses", result.stdout, re.MULTILINE)
    assert long < short + MEBIBYTE


def test_a_line_of_a_gigabyte_is_skipped():
    result, _ = replay_stream(BINARY, [PAUSE, *[b"x" * MEBIBYTE] * 1024, b"\n", PAUSE], MEMORY_CAP)
    assert result.returncode == 0
    assert "2 pauses" in result.stdout
    assert "1 line too long to read" in result.stdout


def test_endless_other_text_is_refused():
    with subprocess.Popen(["yes", "x" * 1000], stdout=subprocess.PIPE) as endless:
        result = replay("-", prefix=MEMORY_CAP, stdin=endless.stdout)
    assert result.returncode == 1
    assert b"standard input: not a GC log: no line of the first 64 MiB" in result.stderr


def test_a_gzip_bomb_is_refused(tmp_path):
    bomb = tmp_path / "bomb.gz"
    bomb.write_bytes(gzip.compress(PAUSE) + gzip.compress(b"x" * 10 * MEBIBYTE) * 1024)
    result = replay(bomb, prefix=MEMORY_CAP)
    assert result.returncode == 1
    assert b"bomb.gz: the gzip data expands over 200 times" in result.stderr


def test_a_hole_in_a_gzip_file_is_no_bomb(tmp_path):
    log = tmp_path / "gc.log.1.gz"
    log.write_bytes(gzip.compress(bytes(10 * MEBIBYTE)) * 5 + gzip.compress(PAUSE))
    assert len(pauses_of(replay("--format=jsonl", log))) == 1
