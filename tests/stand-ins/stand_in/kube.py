"""The Kubernetes API, and kubeconfig files."""

import base64
import json
import time
from pathlib import Path

import yaml

from . import pki
from .host import Unavailable, write
from .web import Client, Refused, encode

NODES = "/api/v1/nodes"
SYSTEM = "/api/v1/namespaces/kube-system"


def kubeconfig(url, authority, credentials, user="default", embed=True):
    trust = {"certificate-authority": str(pki.crt(authority))}
    if embed:
        trust = {"certificate-authority-data": encode(pki.crt(authority).read_bytes())}
    return yaml.safe_dump({
        "apiVersion": "v1",
        "kind": "Config",
        "clusters": [{"name": "default", "cluster": {"server": url, **trust}}],
        "users": [{"name": user, "user": credentials}],
        "contexts": [{"name": "default", "context": {"cluster": "default", "user": user}}],
        "current-context": "default",
    })


def write_kubeconfig(path, url, authority, pair, mode=0o600, embed=True):
    files = {"client-certificate": pki.crt(pair), "client-key": pki.key(pair)}
    credentials = {name: str(file) for name, file in files.items()}
    if embed:
        credentials = {f"{name}-data": encode(file.read_bytes()) for name, file in files.items()}
    return write(path, kubeconfig(url, authority, credentials, embed=embed), mode)


class Api(Client):
    @classmethod
    def from_kubeconfig(cls, path):
        config = yaml.safe_load(path.read_text())
        cluster, user = config["clusters"][0]["cluster"], config["users"][0]["user"]
        if "certificate-authority" in cluster:
            authority = Path(cluster["certificate-authority"]).read_text()
        else:
            authority = base64.b64decode(cluster["certificate-authority-data"]).decode()
        return cls(cluster["server"], authority, user["client-certificate"], user["client-key"])

    def unless(self, status, method, path, body=None):
        try:
            return self.call(method, path, body)
        except Refused as error:
            if error.status != status:
                raise
            return None

    def find(self, path):
        return self.unless(404, "GET", path)

    def delete(self, path):
        self.unless(404, "DELETE", path)

    def create(self, collection, item):
        """Leaves an existing object as it is."""
        return self.unless(409, "POST", collection, item)

    def put(self, collection, item):
        return self.create(collection, item) or self.call("PATCH", f"{collection}/{item['metadata']['name']}", item)

    def secret(self, name):
        data = (self.find(f"{SYSTEM}/secrets/{name}") or {}).get("data", {})
        return {field: base64.b64decode(value).decode() for field, value in data.items()}

    def mark_node(self, name, **metadata):
        return self.call("PATCH", f"{NODES}/{name}", {"metadata": metadata})

    def follow(self, collection, handle):
        """Calls `handle` with the collection's objects by name, now and after each change. Never returns."""
        while True:
            try:
                listing = self.call("GET", collection)
                items = {item["metadata"]["name"]: item for item in listing["items"]}
                handle(dict(items))
                since = listing["metadata"]["resourceVersion"]
                watch = f"{collection}?watch=1&timeoutSeconds=60&resourceVersion={since}"
                with self.open("GET", watch, timeout=70) as events:
                    for event in map(json.loads, events):
                        if event["type"] == "ERROR":
                            break
                        name = event["object"]["metadata"]["name"]
                        items[name] = event["object"]
                        if event["type"] == "DELETED":
                            del items[name]
                        handle(dict(items))
            except (Unavailable, OSError):
                pass  # the next round starts from a new listing
            time.sleep(1)
