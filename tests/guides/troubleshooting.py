"""docs/guides/troubleshooting.md, on the cluster of the first guide."""

import re

import complete
import first_cluster
from reader import Reader, expect, lab


def run(reader: Reader) -> None:
    gaps = complete.gaps()
    expect(not gaps, "\n".join(["the guide has every condition and code, and the index every page", *gaps]))
    first_cluster.create(reader)
    lab("ssh", "n1", "systemctl stop kubelet")

    reader.open("troubleshooting")
    printed = reader.follow("Find the cause", blocks=1)
    expect(re.search(r"^ComponentsHealthy +False .*kubelet", printed, re.MULTILINE), "a condition names the kubelet")
    expect("exit code 2" in printed, "`drift` exits with 2")
    expect("succeeded" in reader.follow("Find the cause", blocks=1), "the latest job is shown")
    expect("kubelet" in reader.follow("Find the cause"), "the kubelet's log is shown")
    expect((reader.directory / "prod-bundle/logs/n1/kubelet.log").read_text(), "the bundle has that log too")

    expect(re.search(r"^Ready +True", reader.follow("Repair it"), re.MULTILINE), "`get` shows Ready as True")
    expect(lab("ssh", "n1", "systemctl is-active kubelet") == "active\n", "the kubelet runs")
    reader.expect_well("prod")
