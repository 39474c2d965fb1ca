"""docs/guides/recovery.md: three controllers, and three hosts to replace them with."""

import re
import shutil

from reader import Reader, eventually, expect, kubectl, lab, versions


def config_maps() -> set[str]:
    return set(kubectl("n1", "get configmaps -o jsonpath={.items[*].metadata.name}").split())


def control_plane() -> list[str]:
    """The containers of etcd and the API servers, which a restart would replace."""
    pods = "pods -n kube-system -l 'component in (etcd,kube-apiserver)'"
    path = "{.items[*].status.containerStatuses[*].containerID}"
    return sorted(kubectl("n1", f"get {pods} -o jsonpath={path}").split())


def shows(printed: str, condition: str, status: str) -> bool:
    return re.search(rf"^{condition} +({status}) ", printed, re.MULTILINE) is not None


def expect_nodes(reader: Reader, *names: str) -> None:
    reader.expect_well("prod")
    expect(set(versions("n1")) == set(names), f"the Nodes are {', '.join(names)}")


def lose_database(reader: Reader) -> None:
    reader.stop_service()
    shutil.rmtree(reader.data)


def run(reader: Reader) -> None:
    lab("up", "6")
    reader.open("recovery")
    reader.follow("Prepare", blocks=4)
    expect_nodes(reader, "n1", "n2", "n3")
    kubectl("n1", "create configmap before-backup")
    reader.follow("Prepare")
    kubectl("n1", "create configmap after-backup")
    uid = reader.cluster("prod")["metadata"]["uid"]

    lab("stop", "n3")
    eventually(lambda: reader.conditions("prod")["ApiAvailable"] == "True", "the API outlives one controller")
    expect(shows(reader.follow("A lost controller", blocks=1), "HostsReachable", "False"), "`get` shows the loss")
    reader.follow("A lost controller")
    expect_nodes(reader, "n1", "n2", "n4")
    expect({"before-backup", "after-backup"} <= config_maps(), "no data is lost")

    lab("stop", "n2")
    lab("stop", "n4")
    eventually(lambda: reader.conditions("prod")["ApiAvailable"] != "True", "the API goes with the quorum")
    expect(shows(reader.follow("A lost quorum", blocks=1), "ApiAvailable", "False|Unknown"), "`get` shows the loss")
    reader.follow("A lost quorum")
    expect_nodes(reader, "n1", "n5", "n6")
    expect(config_maps() & {"before-backup", "after-backup"} == {"before-backup"}, "the data is that of the backup")

    reader.follow("Back up the service")
    eventually(lambda: len(control_plane()) == 6, "three members of etcd and three API servers run")
    containers = control_plane()
    lose_database(reader)
    reader.follow("A lost database", blocks=2)
    expect(reader.cluster("prod")["status"]["phase"] == "paused", "the cluster comes back paused")
    expect("disruptive" not in reader.follow("A lost database", blocks=1), "the plan has no disruptive step")
    reader.follow("A lost database")
    expect_nodes(reader, "n1", "n5", "n6")

    lose_database(reader)
    reader.follow("A lost database, without a backup")
    expect_nodes(reader, "n1", "n5", "n6")
    expect(reader.cluster("prod")["metadata"]["uid"] == uid, "it is the same cluster")
    expect(control_plane() == containers, "neither loss of the database has restarted the control plane")
    expect("before-backup" in config_maps(), "its data is still there")
