"""Copy/scan figures from a live G1 JVM, and from the library's example."""

import shutil
import subprocess
from pathlib import Path

import pytest

from harness import BINARY, ROOT, Page, Server, fetch
from vm.programs import eventually


def test_a_live_g1_jvm_gives_copy_scan_series_and_forecasts(start_jvm, start_exporter, tmp_path):
    jvm = start_jvm("garbage=100", options=["-Xmn8m", f"-Xlog:gc*,gc+phases=debug:file={tmp_path}/gc.log"])
    exporter = start_exporter(f"--target.pid={jvm.pid}")

    page = exporter.wait_for(lambda page: page.value("forecast_scored_total", series="copy_scan_ratio_g1"),
                             "a scored forecast")

    assert page.reason("copy_scan") == "none"
    ratio, running, factor = (page.value(f"copy_scan_{name}", source="g1")
                              for name in ("ratio", "running_ratio", "scaling_factor"))
    assert 0 < ratio <= 1 and 0 < running <= 1
    assert factor == pytest.approx(ratio * running)
    for forecast in ("copy_scan_forecast_ratio", "copy_scan_scaling_factor_forecast"):
        expected, planning, upper = (page.value(forecast, source="g1", estimate=estimate)
                                     for estimate in ("expected", "planning", "upper"))
        assert 0 < expected <= planning <= 1 and 0 < upper <= 1


def test_the_example_builds_against_the_installed_package(cleanup, tmp_path):
    build = Path(BINARY).parent
    if not (build / "cmake_install.cmake").exists():
        pytest.skip("needs the binary to be in its build folder")
    example = shutil.copytree(ROOT / "examples" / "copying_traversal", tmp_path / "example")
    # Under the lock of ./dev, which may be building too.
    subprocess.run(["flock", build / "lock", "cmake", "--build", build, "--target", "jvmpulse_prometheus"],
                   check=True)
    for arguments in (["--install", build, "--component", "library", "--prefix", tmp_path / "prefix"],
                      ["-S", example, "-B", example / "build", f"-DCMAKE_PREFIX_PATH={tmp_path}/prefix"],
                      ["--build", example / "build"]):
        subprocess.run(["cmake", *arguments], check=True)
    command = [example / "build" / "copying_traversal", "127.0.0.1:0"]
    port = cleanup(Server(command, tmp_path / "example.log", r"on port (\d+)\n")).url

    def check():
        page = Page(fetch(f"http://127.0.0.1:{port}/metrics"))
        assert page.value("forecast_scored_total", target="tree")
        of_list, of_tree = (page.value("copy_scan_scaling_factor_forecast", target=shape, source="native",
                                       estimate="expected") for shape in ("list", "tree"))
        assert 0 < 2 * of_list < of_tree <= 1
    eventually(check)
