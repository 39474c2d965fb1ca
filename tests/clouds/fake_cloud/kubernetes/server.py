"""Runs etcd and kube-apiserver on loopback."""

import base64
import json
import os
import ssl
import time
from contextlib import suppress
from pathlib import Path

from . import inventory, pki
from .client import ApiError, Client
from .processes import Processes, free_ports

VERSION = "v1.32.3"
CLUSTER_ROLES = "/apis/rbac.authorization.k8s.io/v1/clusterroles"
NAMESPACES = "default", "kube-system", "kube-public", "kube-node-lease"


class ApiServer:
    """Offers `url`, `ca` (PEM), `authority` (for more certificates) and `admin` (a Client).

    `token_webhook` is the URL that is sent a TokenReview (v1) for each unknown bearer token. Answers are not cached.
    """

    def __init__(self, token_webhook=None):
        self.authority = pki.Authority()
        self.ca = self.authority.certificate
        self.admin_certificate, self.admin_key = self.authority.client("kubernetes-admin", ["system:masters"])
        self.processes = Processes()
        try:
            self._start(token_webhook)
            self._await_readiness()
            self._aggregate_roles()
            self.keep()
        except BaseException:
            self.close()
            raise

    def kubeconfig(self, name="kubernetes"):
        """The administrator's. It is YAML in block style, as vendors send it."""
        ca, certificate, key = (
            base64.b64encode(text.encode()).decode() for text in (self.ca, self.admin_certificate, self.admin_key)
        )
        cluster, user, context = map(json.dumps, (name, f"kubernetes-admin-{name}", f"kubernetes-admin@{name}"))
        return f"""apiVersion: v1
kind: Config
clusters:
- name: {cluster}
  cluster:
    certificate-authority-data: {ca}
    server: {self.url}
users:
- name: {user}
  user:
    client-certificate-data: {certificate}
    client-key-data: {key}
contexts:
- name: {context}
  context:
    cluster: {cluster}
    user: {user}
current-context: {context}
"""

    def keep(self):
        """Makes `wipe` spare all that exists now, such as definitions that a test server has installed."""
        self.kept = set(inventory.objects(self.admin))

    def wipe(self):
        """Removes what has been created since `keep`. It does not undo changes to what was kept."""
        inventory.remove(self.admin, [path for path in inventory.objects(self.admin) if path not in self.kept])

    def close(self):
        self.processes.close()

    def _start(self, token_webhook):
        lab = Path(os.environ.get("LAB_DIR", "/var/lib/kubewright-lab"))
        write = self.processes.write
        port, *etcd_ports = free_ports(3)
        clients, peers = (f"http://127.0.0.1:{each}" for each in etcd_ports)
        self.url = f"https://127.0.0.1:{port}"
        etcd = {
            "data-dir": self.processes.directory / "etcd",
            "listen-client-urls": clients,
            "advertise-client-urls": clients,
            "listen-peer-urls": peers,
            "initial-advertise-peer-urls": peers,
            "initial-cluster": f"default={peers}",
            "unsafe-no-fsync": "true",
            "heartbeat-interval": 20,  # a lone member still waits for an election
            "election-timeout": 100,
            "log-level": "error",
        }
        self.processes.start(lab / "base/usr/bin/etcd", etcd, {})

        certificate, key = self.authority.server()
        signing_key = write("accounts.key", pki.key_text(pki.new_key()))
        flags = {
            "etcd-servers": clients,
            "bind-address": "127.0.0.1",
            "advertise-address": "127.0.0.1",
            "endpoint-reconciler-type": "none",  # an Endpoints object may not hold a loopback address
            "secure-port": port,
            "tls-cert-file": write("server.crt", certificate),
            "tls-private-key-file": write("server.key", key),
            "client-ca-file": write("ca.crt", self.ca),
            "authorization-mode": "RBAC",
            "service-account-issuer": self.url,
            "service-account-key-file": signing_key,
            "service-account-signing-key-file": signing_key,
            "service-cluster-ip-range": "10.96.0.0/16",
            # Each of these counts on a controller: to remove a taint, or to make default accounts.
            "disable-admission-plugins": "TaintNodesByCondition,ServiceAccount",
            "enable-priority-and-fairness": "false",
            "profiling": "false",
        }
        if token_webhook:
            flags |= {
                "authentication-token-webhook-config-file": write("webhook.json", webhook_config(token_webhook)),
                "authentication-token-webhook-version": "v1",
                "authentication-token-webhook-cache-ttl": "0s",
            }
        # Collecting garbage less often saves a good part of the start's CPU time.
        self.processes.start(lab / "kubernetes" / VERSION / "kube-apiserver", flags, {"GOGC": "200"})

        tls = ssl.create_default_context(cadata=self.ca)
        tls.load_cert_chain(write("admin.pem", self.admin_certificate + self.admin_key))
        self.admin = Client(port, tls)

    def _await_readiness(self):
        # These are made in the background, and `keep` must see them.
        paths = ["/readyz", "/api/v1/namespaces/default/services/kubernetes"]
        paths += [f"/api/v1/namespaces/{name}" for name in NAMESPACES]
        deadline = time.monotonic() + 180
        while time.monotonic() < deadline:
            self.processes.check()
            with suppress(OSError, ApiError):
                if all(self.admin.get(path) for path in paths):
                    return
            time.sleep(0.2)
        raise RuntimeError(f"kube-apiserver did not get ready:\n{self.processes.log('kube-apiserver')}")

    def _aggregate_roles(self):
        """The controller manager's job. The order matters, since each role feeds the next."""
        for name in ("view", "edit", "admin"):
            parts = self.admin.list(f"{CLUSTER_ROLES}?labelSelector=rbac.authorization.k8s.io/aggregate-to-{name}=true")
            self.admin.patch(f"{CLUSTER_ROLES}/{name}", {"rules": [rule for part in parts for rule in part["rules"]]})


def webhook_config(url):
    return json.dumps(
        {
            "apiVersion": "v1",
            "kind": "Config",
            "clusters": [{"name": "webhook", "cluster": {"server": url}}],
            "users": [{"name": "webhook", "user": {}}],
            "contexts": [{"name": "webhook", "context": {"cluster": "webhook", "user": "webhook"}}],
            "current-context": "webhook",
        }
    )
