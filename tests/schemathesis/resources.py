"""Real resources for generated requests to name."""

import itertools
import os
import time
from pathlib import Path

import requests

PROJECT = "/v1/projects/default"
serials = itertools.count(1)


def call(method, path, body=None):
    headers = {"Authorization": f"Bearer {os.environ['KUBEWRIGHT_TOKEN']}"}
    reply = requests.request(method, os.environ["KUBEWRIGHT_URL"] + path, json=body, headers=headers, timeout=30)
    assert reply.ok, f"{method} {path}: {reply.text}"
    return reply.json() if reply.content else None


def first_tokens():
    """The IDs of the tokens that were there before the run, its own among them."""
    return {token["id"] for token in call("GET", "/v1/tokens")["items"]}


def create():
    """Makes one resource of each kind.

    Gives their names, by the path segment that comes before each, and a valid body for each request schema.
    """
    # A generated request may have left no room.
    call("PUT", f"{PROJECT}/quota", {})
    serial = next(serials)
    name = f"seed-{serial}"
    credential = {"ssh": {"privateKey": Path("key").read_text()}}
    for suffix in ("", "-unused"):
        call("PUT", f"{PROJECT}/credentials/{name}{suffix}", credential)
    call("PUT", f"{PROJECT}/credentials/{name}-backup", {"opaque": {"values": {"key": "11" * 32}}})
    # The lab has no route to this range, so a connection fails at once.
    controller, worker = (f"10.{net}.{serial // 250}.{serial % 250 + 1}" for net in (1, 2))
    spec = {
        "distribution": "kubeadm",
        "version": "v1.32.3",
        "artifacts": {"mirror": "http://10.213.0.1:8080"},
        "ssh": {"user": "ops", "credential": name},
        "backup": {"destination": "local", "credential": f"{name}-backup"},
        "pools": [
            {"name": "control", "role": "controller", "hosts": [{"address": controller}]},
            {"name": "apps", "role": "worker", "hosts": [{"address": worker}]},
        ],
    }
    call("PUT", f"{PROJECT}/clusters/{name}", {"metadata": {"labels": {"seed": name}}, "spec": spec})
    names = {
        "projects": "default",
        "credentials": f"{name}-unused",
        "clusters": name,
        "pools": "apps",
        "nodes": worker,
        "revisions": 1,
    }
    others = {
        "webhooks": {"url": "https://receiver.invalid/"},
        "triggers": {"cluster": name, "action": "reconcile"},
        "tokens": {"name": name, "role": "viewer"},
    }
    names |= {"webhooks": name, "triggers": name, "tokens": call("POST", f"{PROJECT}/tokens", others["tokens"])["id"]}
    call("PUT", f"{PROJECT}/triggers/{name}", others["triggers"])
    # A project has only so many webhooks.
    for earlier in call("GET", f"{PROJECT}/webhooks")["items"]:
        call("DELETE", f"{PROJECT}/webhooks/{earlier['name']}")
    call("PUT", f"{PROJECT}/webhooks/{name}", others["webhooks"])
    changed = call("PATCH", f"{PROJECT}/clusters/{name}", {"spec": {"timeouts": {"create": "1h"}}})
    names["jobs"] = changed["status"]["jobId"]
    while not (deliveries := call("GET", f"{PROJECT}/webhooks/{name}/deliveries")["items"]):
        time.sleep(0.05)
    names["deliveries"] = deliveries[0]["id"]
    template = {"spec": {"distribution": "kubeadm", "timeouts": {"update": "1h"}}}
    rollout = {"spec": {"patch": {"driftPolicy": "correct"}, "stages": [{"name": "all", "approval": True}]}}
    rollout["spec"]["stages"][0]["selector"] = f"seed={name}"
    call("PUT", f"{PROJECT}/templates/{name}", template)
    call("PUT", f"{PROJECT}/rollouts/{name}", rollout)
    names |= {"templates": name, "rollouts": name}
    bodies = {
        "TemplateManifest": template,
        "RolloutManifest": rollout,
        "Approval": {"stage": "all"},
        "Credential": credential,
        "Manifest": {"spec": spec},
        "Pool": spec["pools"][1],
        "DiscoveryRequest": {"address": f"10.3.0.{serial % 250 + 1}", "ssh": spec["ssh"]},
        "WebhookRequest": others["webhooks"],
        "TriggerRequest": others["triggers"],
        "TokenRequest": others["tokens"],
    }
    return names, bodies
