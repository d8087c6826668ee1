"""What the deployment tests share: running programs, waiting, and certificates."""
import contextlib
import http.client
import pathlib
import platform
import socket
import subprocess
import time

ROOT = pathlib.Path(__file__).resolve().parents[2]
CPUS = {"amd64": "x86_64", "arm64": "aarch64"}
ARCHITECTURE = "arm64" if platform.machine() == "aarch64" else "amd64"


def run(*command, **options):
    done = subprocess.run([str(word) for word in command], capture_output=True, text=True, **options)
    assert done.returncode == 0, f"{command} failed:\n{done.stdout[-4000:]}\n{done.stderr[-4000:]}"
    return done.stdout


@contextlib.contextmanager
def running(*command, log, **options):
    with open(log, "w") as output:
        process = subprocess.Popen([str(word) for word in command], stdout=output, stderr=output, **options)
    try:
        yield process
    finally:
        process.kill()
        process.wait()


def eventually(probe, seconds=180, pause=0.2):
    """Returns the first true result of probe(), which may fail to connect or assert until then."""
    deadline = time.monotonic() + seconds
    while True:
        try:
            result = probe()
            assert result, f"{probe.__name__} stayed false for {seconds} s"
            return result
        except (OSError, http.client.HTTPException, AssertionError):
            if time.monotonic() > deadline:
                raise
        time.sleep(pause)


def free_port():
    """It is left in TIME_WAIT: for a minute no other test is given it, but a server may ask for it."""
    with socket.create_server(("127.0.0.1", 0)) as listener, socket.create_connection(listener.getsockname()):
        listener.accept()[0].close()
        return listener.getsockname()[1]


def make_certificate(folder, name, issuer=None):
    """Writes NAME.crt and NAME.key, valid for loopback; self-signed unless an issuer is named."""
    signer = ["-CA", f"{issuer}.crt", "-CAkey", f"{issuer}.key"] if issuer else []
    run("openssl", "req", "-x509", "-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:P-256", "-noenc",
        "-days", "2", "-subj", f"/CN={name}", "-addext", "subjectAltName=IP:127.0.0.1,IP:::1",
        "-addext", "keyUsage=digitalSignature,keyCertSign",
        "-keyout", f"{name}.key", "-out", f"{name}.crt", *signer, cwd=folder)
    (folder / f"{name}.key").chmod(0o644)


def in_tree(tree, user):
    """The start of a command that runs as UID:GID with this tree as its root, as a container would."""
    uid, gid = user.split(":")
    (tree / "proc").mkdir(exist_ok=True)
    return ["unshare", "--mount", "--mount-proc", f"--root={tree}", f"--setuid={uid}", f"--setgid={gid}"]
