"""The manual page and the shells' completion: they are the binary's own, and real shells take them."""

import re
import shlex
import shutil
import subprocess

import pytest

from harness import BINARY, ROOT, wait_for
from views.test_top import Tmux

KEPT = {"man": ROOT / "deploy/man/jvmpulse.1",
        "completion bash": ROOT / "deploy/completion/jvmpulse.bash",
        "completion zsh": ROOT / "deploy/completion/_jvmpulse",
        "completion fish": ROOT / "deploy/completion/jvmpulse.fish"}
FOLDER = shlex.quote(str(ROOT / "deploy/completion"))
SHELLS = {
    "bash": ("bash --norc", f"source {FOLDER}/jvmpulse.bash"),
    "zsh": ("zsh -f", f"fpath+=({FOLDER}); autoload compinit; compinit -u -D"),
    "fish": ("fish --no-config", f"set fish_autosuggestion_enabled 0; source {FOLDER}/jvmpulse.fish"),
}
COMPLETED = {
    "inci": "incidents",
    "--no-collector.gc_pa": "--no-collector.gc_pauses",
    "--log.level=wa": "--log.level=warn",
    "--log.level wa": "--log.level warn",
    "--target.match=top che": "--target.match=top check",
    "threads shop --format=gr": "threads shop --format=grouped",
    "profile --format=pp": "profile --format=pprof",
    "top --on": "top --once",
    "check --config.file=sett": "check --config.file=settings.yml",
    "incidents --storage.path=rec": "incidents --storage.path=records/",
    "replay gc.log sett": "replay gc.log settings.yml",
    "completion z": "completion zsh",
}


def output_of(words):
    return subprocess.check_output([BINARY, *words.split()], text=True)


@pytest.mark.parametrize("command", KEPT)
def test_the_kept_file_is_current(command):
    assert KEPT[command].read_text() == output_of(command), "run: ./dev docs"


def test_the_page_and_bash_know_each_flag_of_each_command():
    overview = output_of("--help")
    commands = re.findall(r"^  (\w+) ", overview.split("Subcommands:")[1].split("\n\n")[0], re.MULTILINE)
    assert {"top", "replay"} <= set(commands)
    page = KEPT["man"].read_text().replace("\\-", "-")
    for command in ["", *commands]:
        listed = re.findall(r"^  (?:-h,)?(--[\w.-]+)", output_of(f"{command} --help"), re.MULTILINE)
        script = (f'{SHELLS["bash"][1]}; COMP_WORDS=(jvmpulse {command} --); '
                  f'COMP_CWORD={2 if command else 1}; '
                  f'_jvmpulse jvmpulse -- {command or "jvmpulse"}; echo "${{COMPREPLY[@]%=}}"')
        offered = subprocess.run(["bash", "-c", script], capture_output=True, text=True).stdout.split()
        assert {flag for flag in offered if not re.match("--no-|--collector", flag)} == set(listed), command
        assert [flag for flag in offered if f"\\fB{flag}\\fR" not in page] == []
        assert not command or f".SS jvmpulse {command}" in page


@pytest.mark.skipif(not shutil.which("mandoc"), reason="needs mandoc")
def test_the_page_is_sound_roff():
    checked = subprocess.run(["mandoc", "-Tlint", "-Wwarning", KEPT["man"]], capture_output=True, text=True)
    assert [line for line in checked.stdout.splitlines() if "date in the future" not in line] == []
    shown = subprocess.check_output(["mandoc", "-Tascii", KEPT["man"]], text=True)
    assert "--format=text|grouped|json" in re.sub(".\b", "", shown)


@pytest.mark.parametrize("shell", SHELLS)
def test_tab_completes(shell, cleanup, tmp_path):
    if not shutil.which(shell):
        pytest.skip(f"needs {shell}")
    start, load = SHELLS[shell]
    (tmp_path / "settings.yml").touch()
    (tmp_path / "records").mkdir()
    (tmp_path / "jvmpulse").symlink_to(BINARY)
    home = shlex.quote(str(tmp_path))
    terminal = cleanup(Tmux(tmp_path, f"cd {home}; exec env -i HOME={home} PATH={home}:/usr/bin:/bin "
                                      f"TERM=screen {start}"))
    wait_for(lambda: re.search(r"[#$%>] *$", terminal.screen().rstrip()), "a prompt")
    terminal.run("send-keys", f"{load}; printf 'is %s\\n' loaded", "Enter")
    terminal.wait_for(r"is loaded\n.*[#$%>]")
    for typed, completed in COMPLETED.items():
        terminal.run("send-keys", "C-u", f"jvmpulse {typed}", "Tab")
        terminal.wait_for(f"jvmpulse {re.escape(completed)} *\n")
