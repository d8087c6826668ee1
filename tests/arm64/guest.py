"""An arm64 machine under qemu, and the JVMs on it. It has no network card: commands go over a serial port."""
import contextlib
import dataclasses
import itertools
import shlex
import socket
import subprocess

from boot_files import home_of, kernel_of

PATIENCE = 900  # seconds; an emulated CPU on a busy machine is very slow
# With norandmaps a program lies where it lay before, so qemu need not translate it again.
KERNEL_ARGUMENTS = "console=ttyAMA0 loglevel=1 panic=-1 mitigations=off init_on_alloc=0 nowatchdog " \
                   "norandmaps cryptomgr.notests"


@dataclasses.dataclass(frozen=True)
class Machine:
    kernel: str
    page_size: int
    cpu: str
    jdk: int
    jvm_options: tuple = ()


class Guest:
    def __init__(self, machine, serial):
        self.machine, self.serial = machine, serial.makefile("rwb")
        self.numbers = itertools.count()
        self._next_answer()

    def _next_answer(self):
        console = b""
        while not (line := self.serial.readline()).startswith(b"=== "):
            assert line, f"the guest has ended:\n{console.decode(errors='replace')}"
            console += line
        return line.split()[1:]

    def shell(self, command):
        """The two outputs of a command that must succeed."""
        self.serial.write(command.encode() + b"\n")
        self.serial.flush()
        status, *sizes = map(int, self._next_answer())
        output, errors = (self.serial.read(size).decode(errors="replace") for size in sizes)
        assert status == 0, f"{command} gave {status}:\n{output[-4000:]}\n{errors[-4000:]}"
        return output, errors

    def run(self, *command):
        return self.shell(shlex.join(map(str, command)))[0]

    @contextlib.contextmanager
    def running(self, *command):
        """Gives the pid, and the name of the pipe NAME.in and the file NAME.out."""
        name = f"/tmp/job{next(self.numbers)}"
        words = shlex.join(map(str, command))
        pid = int(self.shell(f"mkfifo {name}.in; touch {name}.out; "
                             f"{words} <>{name}.in >{name}.out 2>&1 & echo $!")[0])
        try:
            yield pid, name
        finally:
            self.shell(f"kill -9 {pid}")


class Jvm:
    """A program that answers each line of its input, and its own start, with the line "end"."""

    def __init__(self, guest, pid, name):
        self.guest, self.pid, self.name, self.answers = guest, pid, name, 0
        self._await_answer()

    def _await_answer(self):
        self.answers += 1
        output = f"{self.name}.out"
        return self.guest.shell(f"until [ $(grep -cx end {output}) -ge {self.answers} ]; do "
                                f"kill -0 {self.pid} || {{ cat {output}; exit 1; }}; sleep 1; done; "
                                f"cat {output}")[0].split("end\n")[-2]

    def ask(self, command):
        self.guest.shell(f"echo {shlex.quote(command)} >{self.name}.in")
        return self._await_answer()

    def jcmd(self, *words):
        return self.guest.run(f"{home_of(self.guest.machine.jdk)}/bin/jcmd", "-J-Xint", "-J-XX:+UseSerialGC",
                              f"-J-Dsun.tools.attach.attachTimeout={PATIENCE * 1000}", self.pid, *words)


@contextlib.contextmanager
def running_jvm(guest, options, *arguments):
    java = f"{home_of(guest.machine.jdk)}/bin/java"
    with guest.running(java, "-Xmx128m", *guest.machine.jvm_options, *options, "-cp", "/classes",
                       *arguments) as (pid, name):
        yield Jvm(guest, pid, name)


@contextlib.contextmanager
def booted(machine, initramfs):
    serial, qemus_serial = socket.socketpair()
    serial.settimeout(PATIENCE)
    # With -icount the guest's clock counts instructions. So a timer interrupts at any of them, not only
    # between qemu's blocks, and budgets mean what they would on a slow real CPU.
    with qemus_serial:
        qemu = subprocess.Popen([
            "qemu-system-aarch64", "-accel", "tcg,thread=single", "-M", "virt", "-cpu", machine.cpu,
            "-smp", "1", "-m", "2G", "-nic", "none", "-nodefaults", "-display", "none", "-no-reboot",
            "-chardev", f"socket,id=serial,fd={qemus_serial.fileno()}", "-serial", "chardev:serial",
            "-icount", "shift=1",
            "-kernel", kernel_of(machine.kernel), "-initrd", initramfs, "-append", KERNEL_ARGUMENTS],
            stdin=subprocess.DEVNULL, pass_fds=[qemus_serial.fileno()])
    try:
        yield Guest(machine, serial)
    finally:
        qemu.kill()
        qemu.wait()
