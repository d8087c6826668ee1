"""The virtual machine. It has no network card: commands and two ports go by SSH over a serial port."""
import contextlib
import json
import shlex
import subprocess

from cluster import TOKEN, Cluster
from disk import DISK, KEY, TREE
from kit import WORK
from tools import eventually, free_port, make_certificate, run

STATE = WORK / "running"
PATIENCE = 900  # seconds; an emulated CPU on a busy machine is very slow
CLUSTER = "/etc/kubernetes"  # in the guest
API_PORT = 6443
PROMETHEUS_PORT = 9090
SSH = ["ssh", "-F", "none", "-S", "control"]  # run in STATE, since a socket's path must be short
# With norandmaps a program lies where it lay before, so qemu need not translate it again.
KERNEL_ARGUMENTS = "root=/dev/vda rw console=ttyS0 quiet mitigations=off init_on_alloc=0 log_buf_len=16M " \
                   "transparent_hugepage=never nowatchdog norandmaps tsc=reliable systemd.ssh_auto=no " \
                   "tsc_early_khz=1000000 no_timer_check"


def run_in_guest(*command, **options):
    return run(*SSH, "-o", "ProxyCommand=false", "guest", shlex.join(map(str, command)), cwd=STATE,
               timeout=PATIENCE, **({"input": ""} | options))


def write_in_guest(path, text):
    run_in_guest("dd", "status=none", f"of={path}", input=text)


@contextlib.contextmanager
def sysctl(name, value):
    before = run_in_guest("sysctl", "--values", name).strip()
    run_in_guest("sysctl", f"{name}={value}")
    try:
        yield
    finally:
        run_in_guest("sysctl", f"{name}={before}")


def is_running():
    check = [*SSH, "-O", "check", "guest"]
    return STATE.exists() and subprocess.run(check, cwd=STATE, capture_output=True).returncode == 0


def forwarded_port(port):
    return json.loads((STATE / "ports.json").read_text())[str(port)]


def start_qemu(serial_port):
    [kernel], [initrd] = TREE.glob("boot/vmlinuz-*"), TREE.glob("boot/initrd.img-*")
    # KVM is left unused: where machines are nested, it may exist and not work. A second emulated CPU
    # spends much of its time waiting for the first whenever the machine is busy.
    # With -icount the guest's clock counts a nanosecond for each instruction. So its probes, CPU limits and
    # budgets mean what they would on a slow real CPU, however little of this machine qemu gets.
    return subprocess.Popen([
        "qemu-system-x86_64", "-accel", "tcg,thread=single", "-cpu", "Nehalem", "-M", "q35", "-smp", "1",
        "-icount", "shift=0", "-m", "4G", "-nic", "none", "-nodefaults", "-display", "none", "-no-reboot",
        "-serial", f"file:{STATE}/console.log", "-kernel", kernel, "-initrd", initrd,
        "-append", KERNEL_ARGUMENTS, "-drive", f"file={DISK},format=raw,if=virtio,cache=unsafe,snapshot=on",
        "-device", "virtio-rng-pci", "-device", "virtio-serial-pci",
        "-device", "virtserialport,chardev=ssh,name=ssh",
        "-chardev", f"socket,id=ssh,host=127.0.0.1,port={serial_port},server=on,wait=off,nodelay=on"],
        stdin=subprocess.DEVNULL)


def connect(serial_port):
    """Leaves a connection in the background, which ends with the guest."""
    ports = {port: free_port() for port in (API_PORT, PROMETHEUS_PORT)}
    (STATE / "ports.json").write_text(json.dumps(ports))
    run(*SSH, "-M", "-f", "-N", "-E", "ssh.log", "-i", KEY, "-p", serial_port, "-o", "BatchMode=yes",
        "-o", "UserKnownHostsFile=known_hosts", "-o", "StrictHostKeyChecking=accept-new",
        *(f"-L127.0.0.1:{ours}:127.0.0.1:{theirs}" for theirs, ours in ports.items()),
        "root@127.0.0.1", cwd=STATE, timeout=PATIENCE)
    return True


def start_cluster():
    Cluster(STATE, API_PORT)  # writes the kubeconfig, here with the guest's port
    for name in ("api.crt", "api.key", "kubeconfig"):
        write_in_guest(f"{CLUSTER}/{name}", (STATE / name).read_text().replace(str(STATE), CLUSTER))
    write_in_guest(f"{CLUSTER}/tokens.csv", f"{TOKEN},admin,1,system:masters\n")
    run_in_guest("/usr/local/sbin/start-cluster")


@contextlib.contextmanager
def booted():
    run("rm", "-rf", STATE)
    STATE.mkdir()
    make_certificate(STATE, "api")  # first, since the guest's clock falls behind
    serial_port = free_port()
    qemu = start_qemu(serial_port)
    try:
        eventually(lambda: connect(serial_port))
        start_cluster()
        yield
    finally:
        try:
            if is_running():
                (WORK / "journal.log").write_text(run_in_guest("journalctl", "--no-pager"))
        finally:
            qemu.kill()
            qemu.wait()
