"""Servers from Maven Central, each with a backend and clients. Their code is in servers/."""

import fcntl
import os
import signal
import subprocess
from pathlib import Path
from typing import NamedTuple, Sequence

from harness import Child, wait_for
from jdks import class_path_of
from protocols import Http, Kafka
from tomcat import free_ports
from traffic import Backend, Clients, Network

SOURCES = Path(__file__).resolve().parent / "servers"
STARTER = "org.springframework.boot:spring-boot-starter"


class Kind(NamedTuple):
    main: str
    libraries: Sequence[str]
    protocol: type = Http
    shares: Sequence[str] = ("Shop",)  # the other sources that it needs
    release: int = 17


SPRING = Kind("SpringShop", [f"{STARTER}-web:3.5.16", f"{STARTER}-jdbc:3.5.16", "com.h2database:h2:2.3.232"])
JETTY = Kind("JettyShop", ["org.eclipse.jetty:jetty-server:12.1.15", "org.slf4j:slf4j-nop:2.0.17"])
NETTY = Kind("NettyShop", ["io.netty:netty-codec-http:4.2.21.Final"])
KAFKA = Kind("KafkaBroker", ["org.apache.kafka:kafka_2.13:4.1.2",
                             "org.apache.logging.log4j:log4j-slf4j-impl:2.25.3"], Kafka)


def leaky_spring(jdk):
    """Spring Boot 3 needs JDK 17."""
    version = "3.5.16" if jdk >= 17 else "2.7.18"
    return Kind("shop.LeakyShop", [f"{STARTER}-web:{version}"], shares=(), release=17 if jdk >= 17 else 8)


def compile_server(kind, folder):
    """Returns the class path."""
    libraries = class_path_of(*kind.libraries)
    sources = [SOURCES / f"{name.rpartition('.')[2]}.java" for name in (*kind.shares, kind.main)]
    subprocess.run(["javac", "-J-XX:TieredStopAtLevel=1", "-proc:none", "--release", str(kind.release),
                    "-Xlint:-options", "-cp", libraries, "-d", folder, *sources], check=True)
    return f"{folder}:{libraries}"


class RealServer:
    """It has answered a request, and its clients are at rest. With `shipped`, its output goes to a pipe."""

    def __init__(self, stage, kind, options=(), container=None, shipped=False):
        network = stage.enter_context(Network())
        self.kind = kind
        self.backend = Backend(network)
        port, controller_port = free_ports(2)
        ports = {"port": port, "controller.port": controller_port, "backend.port": self.backend.port,
                 "cache.port": Backend(network).port}
        # Without C2 it starts on half the CPU.
        options = ["-XX:TieredStopAtLevel=1", "-Xmx256m", *options,
                   *(f"-D{name}={number}" for name, number in ports.items())]
        self.jvm = stage.launch(kind.main, options=options, container=container,
                                class_path=compile_server(kind, stage.folder / kind.main),
                                prefix=self._make_pipe(stage) if shipped else ())
        if shipped:
            with open(self.jvm.output_path, "a") as output:
                self._shipper = stage.enter_context(Child(["cat", self._pipe], stdout=output))
        self.jvm.wait_for_output("^ready", timeout=180)
        stage.adopt(self.jvm)
        self.clients = Clients(network, port, kind.protocol)
        wait_for(lambda: network.run(self.clients.ask(kind.protocol.first(), timeout=30, gives_up=True)),
                 "the first answer")

    def _make_pipe(self, stage):
        self._pipe = stage.folder / "output.pipe"
        os.mkfifo(self._pipe)
        held = stage.enter_context(open(self._pipe, "r+b", buffering=0))
        fcntl.fcntl(held, fcntl.F_SETPIPE_SZ, 4096)  # so that it fills in seconds
        return ["sh", "-c", f'exec "$@" > {self._pipe} 2>&1', "sh"]

    def stop_reading_output(self):
        self._shipper.process.send_signal(signal.SIGSTOP)

    def begin(self, trouble):
        """One of the words that servers/ asks Shop.suffers about, or a leak of LeakyShop."""
        self.jvm.tell(trouble)
