"""The headers of the last release are still installed, and declare the same types."""

import subprocess
from pathlib import Path

import pytest

from harness import BINARY
from surface import released


def test_every_header_is_installed_with_its_types(tmp_path):
    build = Path(BINARY).parent
    if not (build / "cmake_install.cmake").exists():
        pytest.skip("needs the binary to be in its build folder")
    subprocess.run(["cmake", "--install", build, "--component", "library", "--prefix", tmp_path], check=True)
    program = ""
    for header, *types in map(str.split, sorted(released("headers"))):
        program += f"#include <jvmpulse/{header}>\n" + "".join(f"using jvmpulse::{each};\n" for each in types)
    subprocess.run(["g++", "-std=c++20", "-fsyntax-only", "-I", tmp_path / "include", "-x", "c++", "-"],
                   input=program, text=True, check=True)
