"""Servers on loopback that stand in for a proxy, an older jvmpulse, or another program."""

import contextlib
import http.server
import ssl
import subprocess
import threading
import urllib.error
import urllib.request

from harness import LOOPBACK

API_HEADER = {"Jvmpulse-Api": "1"}


class StandIn(http.server.ThreadingHTTPServer):
    """Calls `answer(request)` for each GET, and keeps the requests' headers."""

    def __init__(self, answer, tls=None):
        self.seen = seen = []
        self.closing = threading.Event()

        class Handler(http.server.BaseHTTPRequestHandler):
            protocol_version = "HTTP/1.1"

            def do_GET(self):
                seen.append(self.headers)
                self.close_connection = True
                with contextlib.suppress(OSError):
                    answer(self)

            def reply(self, status, body=b"", headers=()):
                self.send_response(status)
                for name, value in {"Transfer-Encoding": "chunked", **dict(headers)}.items():
                    self.send_header(name, value)
                self.end_headers()
                for piece in [body] if isinstance(body, bytes) else body:
                    if piece:
                        self.wfile.write(b"%x\r\n%s\r\n" % (len(piece), piece))
                self.wfile.write(b"0\r\n\r\n")

            def log_message(self, *_):
                pass

        super().__init__(("127.0.0.1", 0), Handler)
        if tls:
            self.socket = tls.wrap_socket(self.socket, server_side=True)
        self.url = f"{'https' if tls else 'http'}://127.0.0.1:{self.server_port}"
        threading.Thread(target=self.serve_forever, args=[0.05], daemon=True).start()

    def __exit__(self, *_):
        self.closing.set()
        self.shutdown()
        self.server_close()


def proxy_to(exporter, prefix="", headers=()):
    def answer(request):
        if not request.path.startswith(prefix + "/"):
            return request.reply(404)
        onward = urllib.request.Request(exporter.url + request.path[len(prefix):], headers=dict(headers))
        try:
            response = LOOPBACK.open(onward, timeout=60)
        except urllib.error.HTTPError as refusal:
            response = refusal
        with response:
            kept = [header for header in response.headers.items() if header[0] != "Content-Length"]
            request.reply(response.status, response.read(), kept)
    return answer


def as_jvmpulse(body, content_type="application/json", status=200):
    """Greets as jvmpulse does, and gives `body` for every other route."""
    def answer(request):
        if request.path == "/-/ready":
            return request.reply(200, b"OK\n", API_HEADER)
        request.reply(status, body, {**API_HEADER, "Content-Type": content_type})
    return answer


def make_certificate(folder, name, alternative_name):
    """A self-signed one, as (certificate, key)."""
    certificate, key = folder / f"{name}.crt", folder / f"{name}.key"
    subprocess.run(["openssl", "req", "-x509", "-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:P-256",
                    "-noenc", "-days", "2", "-subj", f"/CN={name}", "-addext",
                    f"subjectAltName={alternative_name}", "-keyout", key, "-out", certificate],
                   check=True, capture_output=True)
    return certificate, key


def tls_context(certificate, key, client_ca=None):
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(certificate, key)
    if client_ca:
        context.verify_mode = ssl.CERT_REQUIRED
        context.load_verify_locations(client_ca)
    return context
