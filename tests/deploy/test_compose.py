"""The Compose demo, as far as it can be checked without a Docker engine."""
import json
import pathlib

from tools import ROOT, run

FOLDER = ROOT / "deploy/compose"


def test_compose_accepts_the_file_which_mounts_what_exists_and_publishes_on_loopback():
    services = json.loads(run("docker-compose", "config", "--format=json", cwd=FOLDER))["services"]
    sources = [volume["source"] for service in services.values() for volume in service.get("volumes", [])
               if volume["type"] == "bind"]
    assert sources and all(pathlib.Path(source).exists() for source in sources)
    ports = [port for service in services.values() for port in service.get("ports", [])]
    assert {port["host_ip"] for port in ports} == {"127.0.0.1"}
    assert services["jvmpulse"]["user"] == services["demo"]["user"]
    [record] = services["jvmpulse"]["volumes"]
    assert record["type"] == "volume" and f"VOLUME {record['target']}\n" in (ROOT / "Dockerfile").read_text()


def test_promtool_accepts_its_prometheus_configuration():
    assert "SUCCESS" in run("promtool", "check", "config", FOLDER / "prometheus.yml")
