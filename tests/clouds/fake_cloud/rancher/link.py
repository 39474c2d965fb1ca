"""A connection to the API server that a kubeconfig names."""

import base64
import http.client
import ssl
import tempfile
import threading
from urllib.parse import urlsplit

import yaml

from ..kubernetes import Client

UNREACHABLE = (OSError, http.client.HTTPException)


class Link(Client):
    def __init__(self, kubeconfig):
        config = yaml.safe_load(kubeconfig)
        context = entry(config, "context", config.get("current-context"))
        cluster, user = entry(config, "cluster", context["cluster"]), entry(config, "user", context["user"])
        if "token" not in user and "client-certificate-data" not in user:
            raise ValueError("the kubeconfig has neither a token nor a client certificate")
        tls = ssl.create_default_context(cadata=base64.b64decode(cluster["certificate-authority-data"]).decode())
        if "client-certificate-data" in user:
            with tempfile.NamedTemporaryFile() as file:  # `ssl` takes keys from files only
                file.write(b"\n".join(base64.b64decode(user[f"client-{part}-data"]) for part in ("certificate", "key")))
                file.flush()
                tls.load_cert_chain(file.name)
        self.headers = {"Authorization": f"Bearer {user['token']}"} if "token" in user else {}
        self.connection = Connection(urlsplit(cluster["server"]), tls, cluster.get("tls-server-name"))
        self.lock = threading.Lock()

    def forward(self, method, target, body, headers):
        """The status, the headers and the body, untouched."""
        try:
            self.connection.request(method, target, body, headers | self.headers)
            response = self.connection.getresponse()
            return response.status, response.headers, response.read()
        except UNREACHABLE:
            self.connection.close()
            raise

    def _exchange(self, *sent):
        status, _, body = self.forward(*sent)
        return status, body.decode()


class Connection(http.client.HTTPConnection):
    """HTTPS, with a name to verify that may differ from the host."""

    def __init__(self, url, tls, name):
        super().__init__(url.hostname, url.port or 443, timeout=15)
        self.tls, self.name = tls, name or url.hostname

    def connect(self):
        super().connect()
        self.sock = self.tls.wrap_socket(self.sock, server_hostname=self.name)


def entry(config, kind, name):
    for item in config[f"{kind}s"]:
        if not name or item["name"] == name:
            return item[kind]
    raise ValueError(f"the kubeconfig has no {kind} {name}")
