"""The guest's disk: Debian 13 with containerd, Kubernetes and Prometheus, and the kit under /kit."""
import concurrent.futures
import shutil

from kit import WORK, make_kit
from scraping import prometheus_configuration
from tools import ROOT, run

TOOLS = ROOT / "build/node/tools"  # scripts/test-node installs them
TREE = WORK / "tree"
DISK = WORK / "disk.ext4"
KEY = WORK / "ssh-key"

PACKAGES = ("apparmor containerd containernetworking-plugins dbus initramfs-tools iproute2 iptables kmod "
            "linux-image-cloud-amd64 openssh-server procps runc systemd-sysv udev").split()
PROGRAMS = "etcd kube-apiserver kube-controller-manager kube-scheduler kubelet prometheus".split()
# A short list of modules, and no compression, keep the boot quick.
INITRD = ("mkdir -p $1/etc/initramfs-tools/conf.d $1/usr/share/initramfs-tools/modules.d && "
          "printf 'MODULES=list\\nCOMPRESSLEVEL=1\\n' >$1/etc/initramfs-tools/conf.d/quick && "
          "printf '%s\\n' virtio_pci virtio_blk virtio_console ext4 crc32c "
          ">$1/usr/share/initramfs-tools/modules.d/quick")
UNWANTED_UNITS = "apt-daily.timer apt-daily-upgrade.timer containerd.service e2scrub_reap.service " \
                 "getty-static.service getty@tty1.service serial-getty@ttyS0.service ssh.service".split()


def in_tree(script):
    return run("chroot", TREE, "env", "DEBIAN_FRONTEND=noninteractive", "sh", "-ec", script)


def once(name, recipe, make):
    """Calls make(), unless the tree has been through the same recipe."""
    stamp = TREE / f".made-{name}"
    if not stamp.exists() or stamp.read_text() != str(recipe):
        make()
        stamp.write_text(str(recipe))


def install_debian():
    run("rm", "-rf", "--one-file-system", TREE)
    run("mmdebstrap", "--variant=apt", f"--include={','.join(PACKAGES)}", f"--essential-hook={INITRD}",
        "--dpkgopt=force-unsafe-io", "trixie", TREE)


def install_dependencies(packages):
    """The guest has no network, so what the packages depend on is there beforehand."""
    needs = ", ".join(run("dpkg-deb", "--field", package, "Depends").strip() for package in packages)
    once("dependencies", needs, lambda: in_tree(
        f"apt-get update; apt-get satisfy -y --no-install-recommends '{needs}'; apt-get distclean"))


def configure():
    shutil.copytree(ROOT / "tests/node/guest", TREE, dirs_exist_ok=True)
    for program in PROGRAMS:
        run("ln", "--force", "--logical", TOOLS / "bin" / program, TREE / "usr/local/bin")
    if not KEY.exists():
        run("ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-f", KEY)
    run("install", "-D", f"{KEY}.pub", TREE / "root/.ssh/authorized_keys")
    (TREE / "etc/prometheus.yml").write_text(prometheus_configuration())
    (TREE / "etc/hostname").write_text("node\n")
    (TREE / "etc/hosts").write_text("127.0.0.1 localhost node\n")
    (TREE / "etc/resolv.conf").write_text("")
    in_tree(f"systemctl enable serial-ssh.service; systemctl disable {' '.join(UNWANTED_UNITS[:3])}; "
            f"systemctl mask {' '.join(UNWANTED_UNITS[3:])}; "
            "id billing || useradd --system billing")


def make_disk():
    WORK.mkdir(parents=True, exist_ok=True)
    with concurrent.futures.ThreadPoolExecutor() as pool:
        debian = pool.submit(once, "debian", (PACKAGES, INITRD), install_debian)
        kit = make_kit()
        debian.result()
    install_dependencies(sorted(kit.glob("*.deb")))
    configure()
    run("rm", "-rf", TREE / "kit", DISK)
    run("cp", "--archive", "--link", kit, TREE / "kit")
    run("mke2fs", "-q", "-t", "ext4", "-O", "^has_journal", "-d", TREE, DISK, "16G")
