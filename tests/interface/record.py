"""Records a release's interface into released/. Run it once for each release:

    JVMPULSE_BINARY=THAT_BINARY PYTHONPATH=tests/e2e python3 tests/interface/record.py THAT_COMMIT
"""

import contextlib
import re
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import surface
from harness import ROOT

# These are served only under some kernels, containers and loads. They are in the declared list all the same.
CIRCUMSTANTIAL = re.compile("cgroup|pressure|runqueue|waiting_for_cpu|container|steal|throttled|quota|"
                            "_exhaustion|heap_growth|exhaustion_seconds number|growth.* number|"
                            r"waiting_threads number|refined_cards|ended_targets.*history.*\[\]")
SCENE_SECONDS = 25


def write(name, lines):
    (surface.RELEASED / f"{name}.txt").write_text("".join(f"{line}\n" for line in sorted(lines)))


def git(*arguments):
    return subprocess.run(["git", *arguments], cwd=ROOT, text=True, capture_output=True, check=True).stdout


def flags():
    """Each command with each of its flags that take a value."""
    for command in ("serve", "check", "top", "replay"):
        text = surface.output_of(*([] if command == "serve" else [command]), "--help")
        for flag in re.findall(r"^  (--[\w.-]+) [A-Za-z]", text, re.MULTILINE):
            yield f"{command} {flag}"


def collectors():
    return re.findall(r"^  (\w+) ", surface.output_of("--help").partition("\nCollectors")[2], re.MULTILINE)


def headers(commit):
    """Each installed header, with the types that it declares."""
    package = git("show", f"{commit}:cmake/Package.cmake")
    folders = re.search(r"install\(DIRECTORY ([\w/ ]+) DESTINATION", package)[1].split()
    for path in git("ls-tree", "--name-only", commit, *folders).split():
        if path.endswith(".h"):
            text = git("show", f"{commit}:{path}")
            types = re.findall(r"^(?:class|struct|enum class|using) (\w+) [{=:f]", text, re.MULTILINE)
            yield " ".join([Path(path).name, *types])


def record_scene():
    with tempfile.TemporaryDirectory() as folder, contextlib.ExitStack() as stack:
        scene = surface.Scene(Path(folder), stack.enter_context)
        time.sleep(SCENE_SECONDS)
        for name, lines in [("served_metrics", scene.metrics()), ("status_fields", scene.status_fields())]:
            write(name, [line for line in lines if not CIRCUMSTANTIAL.search(line)])


def main(commit):
    write("declared_metrics", surface.declared_metrics())
    write("replayed_metrics", surface.replayed_metrics())
    write("replayed_fields", surface.replayed_fields())
    write("summary_fields", surface.summary_fields())
    write("flags", flags())
    write("collectors", collectors())
    write("headers", headers(commit))
    for path in ("helm/jvmpulse/values.yaml", "jvmpulse.example.yml"):
        (surface.RELEASED / Path(path).name).write_text(git("show", f"{commit}:{path}"))
    record_scene()


if __name__ == "__main__":
    main(sys.argv[1])
