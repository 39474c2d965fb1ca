"""docs/guides/first-cluster.md, on one host."""

import json
import re

from reader import NEW_VERSION, OLD_VERSION, Reader, expect, kubectl, lab, versions


def tier() -> str:
    return kubectl("n1", "get node n1 -o jsonpath={.metadata.labels.tier}")


def has_cluster_keys() -> bool:
    return lab("ssh", "n1", "find /etc -path /etc/kubernetes/pki/ca.key") != ""


def create(reader: Reader) -> None:
    lab("up", "1")
    reader.open("first-cluster")
    reader.follow("Start the service")
    printed = reader.follow("Create the cluster")
    expect(re.search(r"^Ready +True", printed, re.MULTILINE), "`get` shows Ready as True")
    expect(versions("n1") == {"n1": OLD_VERSION}, f"the node runs {OLD_VERSION}")


def run(reader: Reader) -> None:
    create(reader)
    expect(re.search(r"^n1 +Ready .* web$", reader.follow("Use it"), re.MULTILINE), "kubectl shows the labelled node")

    printed = reader.follow("See drift")
    expect("labels tier" in printed and "exit code 2" in printed, "`drift` names the label, and exits with 2")
    expect(tier() == "db", "`drift` repairs nothing")
    reader.follow("Repair it")
    expect(tier() == "web", "the label is back")

    printed = reader.follow("Upgrade")
    expect("disruptive" in printed, "the plan marks disruptive steps")
    expect(versions("n1") == {"n1": NEW_VERSION}, f"the node runs {NEW_VERSION}")
    expect(json.loads(kubectl("n1", "get --raw /version"))["gitVersion"] == NEW_VERSION, "so does the API server")
    expect("text: hello" in printed, "the ConfigMap has survived")
    reader.expect_well("prod")

    expect(has_cluster_keys(), "the host has the cluster's keys")
    reader.follow("Delete it")
    expect(reader.ask("get")["items"] == [] and not has_cluster_keys(), "the cluster is forgotten, and its host reset")
