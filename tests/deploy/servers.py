"""A Prometheus with any configuration, and a made-up page for it to scrape."""
import contextlib
import http.server
import json
import threading

from harness import Prometheus, Server
from tools import free_port


class ConfiguredPrometheus(Prometheus):
    """One that is given the folder of another goes on with its data."""

    def __init__(self, folder, jobs, rule_files=(), program="prometheus", interval="1s"):
        (folder / "prometheus.yml").write_text(json.dumps({
            "global": {"scrape_interval": interval, "evaluation_interval": "1s"},
            "rule_files": [str(path) for path in rule_files], "scrape_configs": jobs}))
        address = f"127.0.0.1:{free_port()}"
        Server.__init__(self, [program, f"--config.file={folder}/prometheus.yml",
                               f"--storage.tsdb.path={folder}/tsdb", f"--web.listen-address={address}"],
                        folder / "prometheus.log", "(ready) to receive web requests")
        self.url = f"http://{address}"

    def stop(self):
        self.process.terminate()
        assert self.process.wait(120) == 0


@contextlib.contextmanager
def serving(pages):
    """Gives the address of a server of these pages, by their path. They may be changed meanwhile."""
    class Handler(http.server.BaseHTTPRequestHandler):
        def do_GET(self):
            self.send_response(200 if self.path in pages else 404)
            self.send_header("Content-Type", "text/plain; version=0.0.4")
            self.end_headers()
            self.wfile.write(pages.get(self.path, "").encode())

        def log_message(self, *_):
            pass

    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield f"127.0.0.1:{server.server_port}"
        finally:
            server.shutdown()
