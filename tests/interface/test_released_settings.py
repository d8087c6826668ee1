"""The flags and YAML keys of the last release are all still taken, and take effect."""

import json
import os
import subprocess

import pytest

from harness import BINARY, Exporter, Page, wait_for
from surface import GC_LOG, RELEASED, output_of, released

NO_TARGET = 3  # the status of a `check` that found the configuration valid, and nothing to watch
NOTHING = "--target.match=^no such process$"

# Each setting, with every value that it names, or one that is not its default.
VALUES = {
    "web.listen-address": ["127.0.0.1:0"], "web.telemetry-path": ["/pulse"], "web.config.file": ["/dev/null"],
    "target.pid": ["4194303"], "target.match": ["^nor this one$"], "gc-log": ["/nowhere/gc*.log"],
    "sample.interval": ["100ms"], "first-sample": ["omit", "zero", "minus-one"],
    "entitlement.cores": ["1500m"], "entitlement.hypervisor-cores": ["4"], "threads.max-pools": ["8"],
    "forecast.alpha": ["0.5"], "forecast.sigma": ["2"], "forecast.coverage": ["0.6"],
    "path.procfs": ["/proc/"], "path.sysfs": ["/sys/"], "path.logs": ["/var/log/"],
    "metrics.set": ["full", "lean"], "target.names": ["command", "service"],
    "log.level": ["debug", "info", "warn", "error"], "log.format": ["text", "json"],
}
OTHER_FLAGS = {"config.file": [RELEASED / "jvmpulse.example.yml"], "duration": ["10ms"], "format": ["jsonl"],
               "since": ["2s"], "until": ["2s"]}
SWITCHES = ["--read-memory", "--no-read-memory"]


def nested(key, value):
    for part in reversed(key.split(".")):
        value = {part: value}
    return value


def run(*arguments):
    return subprocess.run([BINARY, *arguments], text=True, capture_output=True)


def assert_valid(*flags):
    result = run("check", "--duration=10ms", NOTHING, *flags)
    assert "The configuration is valid" in result.stdout, result.stderr


def flags_of(command):
    keys = [line.split(" --")[1] for line in sorted(released("flags")) if line.startswith(command)]
    return [f"--{key}={value}" for key in keys for value in {**VALUES, **OTHER_FLAGS}[key]]


def test_check_takes_every_flag_and_keeps_its_statuses():
    for flag in flags_of("check") + SWITCHES:
        if not flag.startswith("--duration"):
            assert_valid(flag)
    assert run("check", "--duration=10ms", NOTHING).returncode == NO_TARGET
    assert run("check", "--no-such-flag").returncode == 2
    assert output_of("--version").startswith("jvmpulse ")


def test_top_takes_every_flag():
    flags = {flag.partition("=")[0]: flag for flag in flags_of("top")}
    for switches in zip(["--once", "--json"], SWITCHES):
        result = run("top", *switches, *flags.values(), f"--target.pid={os.getpid()}")
        assert result.returncode == 0, result.stderr


def test_replay_takes_every_flag_and_each_forecast_or_time_flag_counts():
    plain = output_of("replay", "--format=jsonl", GC_LOG)
    for flag in flags_of("replay"):
        changed = output_of("replay", flag, *([] if "--format" in flag else ["--format=jsonl"]), GC_LOG)
        assert (changed != plain) == flag.startswith(("--forecast.", "--since", "--until")), flag


def test_every_flag_is_a_key_both_nested_and_dotted(tmp_path):
    for key, values in {**VALUES, "read-memory": [True, False]}.items():
        for document in [nested(key, values[0]), *({key: value} for value in values)]:
            (tmp_path / "a.yml").write_text(json.dumps(document))
            assert_valid(f"--config.file={tmp_path}/a.yml")


def test_the_server_takes_every_flag_at_once(tmp_path):
    flags = {flag.partition("=")[0]: flag for flag in reversed(flags_of("serve"))}
    del flags["--web.listen-address"]
    with Exporter(tmp_path / "log", *flags.values(), f"--target.pid={os.getpid()}") as exporter:
        page = wait_for(lambda: (page := Page(exporter.get("/pulse"))).series("process_cpu_limit_cores")
                        and page, "the limits")
    assert page.value("sample_interval_seconds") == 0.1
    assert page.value("process_cpu_limit_cores", limit="override") == 1.5
    assert page.value("process_cpu_limit_cores", limit="hypervisor") == 4


def test_the_rules_take_effect(tmp_path):
    (tmp_path / "a.yml").write_text(json.dumps({
        "target": {"pid": [os.getpid()], "rules": [
            {"match": "^no such process$", "name": "other", "gc-log": "/nowhere/gc.log"},
            {"pid": os.getpid(), "name": "shop", "cores": "250m"}]},
        "threads": {"rules": [{"match": "^py", "pool": "tests", "role": "vm"}]},
        "sample": {"interval": "100ms"}}))
    with Exporter(tmp_path / "log", f"--config.file={tmp_path}/a.yml") as exporter:
        exporter.wait_for(lambda page: page.value("threads", target="shop", pool="tests", role="vm")
                          and page.value("process_cpu_entitlement_cores") == 0.25, "both rules")


@pytest.mark.parametrize("left_out", ["client_java", "micrometer"])  # these exclude each other
@pytest.mark.parametrize("switched_on", [True, False])
def test_every_collector_has_its_switches(tmp_path, switched_on, left_out):
    names = released("collectors") - {left_out}
    (tmp_path / "a.yml").write_text(json.dumps({"collector": dict.fromkeys(names, not switched_on)}))
    flags = [f"--{'' if switched_on else 'no-'}collector.{name}" for name in names]
    with Exporter(tmp_path / "log", f"--config.file={tmp_path}/a.yml", f"--target.pid={os.getpid()}",
                  *flags) as exporter:
        wait_for(lambda: json.loads(exporter.get("/api/v1/status"))["targets"], "the target")
        running = {labels["collector"] for labels, _ in exporter.scrape().series("collector_state")}
    assert running & names == (names if switched_on else set())
