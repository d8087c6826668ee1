"""Debian's Tomcat, started as Debian's unit starts it, with a base of its own and on loopback only.

It needs the package tomcat10-common, which installs no service. /fast answers at once; /slow waits for a
backend, which answers only once it is released.
"""

import contextlib
import os
import socket
import subprocess
from pathlib import Path

import pytest

from harness import Server, fetch, wait_for

HOME = Path("/usr/share/tomcat10")
WORKERS = 200  # Tomcat's default

SERVER_XML = """<Server port="-1"><Service name="Catalina">{connectors}
  <Engine name="Catalina" defaultHost="localhost"><Host name="localhost" appBase="webapps"/></Engine>
</Service></Server>"""
CONNECTOR_XML = '<Connector address="127.0.0.1" port="{port}" connectionTimeout="20000" {attributes}/>'
WEB_XML = """<web-app xmlns="https://jakarta.ee/xml/ns/jakartaee" version="6.0" metadata-complete="true">
  <servlet><servlet-name>shop</servlet-name><servlet-class>Shop</servlet-class></servlet>
  <servlet-mapping><servlet-name>shop</servlet-name><url-pattern>/*</url-pattern></servlet-mapping>
</web-app>"""
SERVLET = """
import jakarta.servlet.http.*;

public class Shop extends HttpServlet {
  @Override protected void doGet(HttpServletRequest request, HttpServletResponse response)
      throws java.io.IOException {
    if (request.getRequestURI().equals("/slow")) {
      try (java.net.Socket backend = new java.net.Socket("127.0.0.1", Integer.getInteger("backend.port"))) {
        backend.getInputStream().read();
      }
    }
    response.getWriter().print("ok");
  }
}"""


def free_port():
    """It is left in TIME_WAIT: for a minute no other test is given it, but a server may ask for it."""
    with socket.create_server(("127.0.0.1", 0)) as listener, socket.create_connection(listener.getsockname()):
        listener.accept()[0].close()
        return listener.getsockname()[1]


def free_ports(count):
    return [free_port() for _ in range(count)]


def make_base(base, connectors, ports):
    application = base / "webapps" / "ROOT" / "WEB-INF"
    for folder in (application, base / "conf", base / "logs", base / "temp"):
        folder.mkdir(parents=True)
    elements = "".join(
        CONNECTOR_XML.format(port=port, attributes=more) for port, more in zip(ports, connectors)
    )
    (base / "conf" / "server.xml").write_text(SERVER_XML.format(connectors=elements))
    (base / "conf" / "logging.properties").write_text("handlers = java.util.logging.ConsoleHandler\n")
    (base / "conf" / "catalina.properties").write_text(
        'common.loader="${catalina.home}/lib","${catalina.home}/lib/*.jar"\n'
        "tomcat.util.scan.StandardJarScanFilter.jarsToSkip=*.jar\n")
    (application / "web.xml").write_text(WEB_XML)
    (base / "Shop.java").write_text(SERVLET)
    subprocess.run(["javac", "--release", "11", "-cp", HOME / "lib" / "servlet-api.jar",
                    "-d", application / "classes", base / "Shop.java"], check=True)


class Tomcat(Server):
    """`base` is a folder to make. `connectors` has further attributes for each, such as 'maxThreads="20"'.

    `java` must be 11 or later. `prefix` is a command that execs it.
    """

    def __init__(self, base, java=None, options=(), connectors=("",), prefix=()):
        if not (HOME / "bin" / "catalina.sh").exists():
            pytest.skip("needs Debian's tomcat10-common")
        self.ports = free_ports(len(connectors))  # chosen here, since its threads are named for them
        make_base(base, connectors, self.ports)
        self.sockets = contextlib.ExitStack()
        self.backend = socket.create_server(("127.0.0.1", 0), backlog=4 * WORKERS)
        self.backend.settimeout(60)
        backend_port = self.backend.getsockname()[1]
        java_options = ["-Djava.awt.headless=true", "-Xmx128m", f"-Dbackend.port={backend_port}"]
        settings = [f"CATALINA_HOME={HOME}", f"CATALINA_BASE={base}",
                    f"JAVA_OPTS={' '.join([*java_options, *options])}"]
        if java:
            settings.append(f"JAVA_HOME={Path(os.path.realpath(java)).parents[1]}")
        super().__init__([*prefix, "env", *settings, HOME / "bin" / "catalina.sh", "run"],
                         base / "logs" / "catalina.out", r"(Server startup) in")
        self.url = f"http://127.0.0.1:{self.ports[0]}"
        wait_for(lambda: self.get("/fast") == "ok", "Tomcat's first answer")

    def get(self, path):
        return fetch(self.url + path)

    def send(self, path, count, connector=0):
        """Sends requests, each on a connection of its own, and does not wait for the answers."""
        for _ in range(count):
            client = socket.create_connection(("127.0.0.1", self.ports[connector]), timeout=60)
            self.sockets.enter_context(client)
            client.sendall(f"GET {path} HTTP/1.1\r\nHost: localhost\r\n\r\n".encode())

    def get_stuck(self, workers=WORKERS, connector=0):
        """Returns once that many more workers are waiting for the backend."""
        for _ in range(workers):
            self.send("/slow", 1, connector)
            self.sockets.enter_context(self.backend.accept()[0])

    def release(self):
        """The backend answers, and all clients hang up."""
        self.sockets.close()

    def kill(self):
        super().kill()
        self.release()
        self.backend.close()
