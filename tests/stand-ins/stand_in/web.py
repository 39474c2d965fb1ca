"""JSON over HTTPS, as a client and as a server."""

import base64
import http.client
import http.server
import json
import socket
import socketserver
import ssl
from contextlib import closing, contextmanager
from urllib.parse import urlsplit

from . import pki
from .host import Unavailable


class Refused(Unavailable):
    def __init__(self, status, message):
        super().__init__(f"{status} {message}")
        self.status, self.message = status, message


def encode(data):
    return base64.b64encode(data.encode() if isinstance(data, str) else data).decode()


def connect(address, timeout=2):
    """Opens a connection that notices within seconds that its peer has lost power."""
    connection = socket.create_connection(address, timeout)
    connection.setsockopt(socket.SOL_SOCKET, socket.SO_KEEPALIVE, 1)
    options = {socket.TCP_NODELAY: 1, socket.TCP_KEEPIDLE: 2, socket.TCP_KEEPINTVL: 1, socket.TCP_USER_TIMEOUT: 6000}
    for option, value in options.items():
        connection.setsockopt(socket.IPPROTO_TCP, option, value)
    return connection


class Client:
    def __init__(self, url, authority_pem=None, certificate=None, key=None, token=None):
        """Without an authority, any server is believed."""
        self.url, self.token = urlsplit(url), token
        self.tls = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
        if authority_pem:
            self.tls.load_verify_locations(cadata=authority_pem)
        else:
            self.tls.check_hostname, self.tls.verify_mode = False, ssl.CERT_NONE
        if certificate:
            self.tls.load_cert_chain(certificate, key)

    @classmethod
    def using(cls, url, authority, pair):
        return cls(url, pki.crt(authority).read_text(), pki.crt(pair), pki.key(pair))

    @contextmanager
    def open(self, method, path, body=None, timeout=10):
        headers = {"Content-Type": "application/merge-patch+json" if method == "PATCH" else "application/json"}
        if self.token:
            headers["Authorization"] = f"Bearer {self.token}"
        address = (self.url.hostname, self.url.port or 443)
        with closing(http.client.HTTPConnection(*address)) as connection:
            connection.sock = connect(address)
            connection.sock.settimeout(timeout)
            if self.url.scheme == "https":
                connection.sock = self.tls.wrap_socket(connection.sock, server_hostname=self.url.hostname)
            try:
                connection.request(method, path, None if body is None else json.dumps(body), headers)
                response = connection.getresponse()
                if response.status >= 300:
                    raise Refused(response.status, response.read().decode().strip()[-300:])
                yield response
            except (http.client.HTTPException, json.JSONDecodeError) as error:
                raise Unavailable(repr(error)) from error

    def text(self, path):
        with self.open("GET", path) as response:
            return response.read().decode()

    def call(self, method, path, body=None):
        with self.open(method, path, body) as response:
            return json.load(response)


class Handler(http.server.BaseHTTPRequestHandler):
    timeout = 30

    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers.get("Content-Length", 0))) or "{}")
        try:
            if self.path not in self.server.routes:
                raise Refused(404, "not found")
            status, answer = 200, self.server.routes[self.path](self, body)
        except Refused as error:
            status, answer = error.status, error.message
        except (Unavailable, OSError) as error:
            status, answer = 503, str(error)
        content = (answer if isinstance(answer, str) else json.dumps(answer)).encode()
        self.send_response(status)
        self.send_header("Content-Length", len(content))
        self.end_headers()
        self.wfile.write(content)

    do_GET = do_POST

    @property
    def token(self):
        return self.headers.get("Authorization", "").removeprefix("Bearer ")

    @property
    def certified_user(self):
        fields = (self.connection.getpeercert() or {}).get("subject", ())
        return dict(field[0] for field in fields).get("commonName")

    def log_message(self, *_):
        pass


class Server(socketserver.ThreadingTCPServer):
    """`routes` maps paths to functions of the request and its body."""

    address_family = socket.AF_INET6
    allow_reuse_address = daemon_threads = True
    request_queue_size = 128

    def __init__(self, port, pair, routes, client_authority=None):
        super().__init__(("::", port), Handler)
        self.routes = routes
        self.tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        self.tls.load_cert_chain(pki.crt(pair), pki.key(pair))
        if client_authority:
            self.tls.load_verify_locations(pki.crt(client_authority))
            self.tls.verify_mode = ssl.CERT_OPTIONAL

    def finish_request(self, request, client_address):
        try:
            with self.tls.wrap_socket(request, server_side=True) as connection:
                super().finish_request(connection, client_address)
        except OSError:
            pass  # port checks hang up before the handshake

    def serve(self):
        self.serve_forever(poll_interval=None)
