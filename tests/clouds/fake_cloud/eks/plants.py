"""What others do to the account: an autoscaler, or a person at the console."""

from . import clusters, contract, groups, routes
from .errors import Refusal
from .identity import ACCOUNT

SUBNETS = ["subnet-0aaaaaaaaaaaaaaaa", "subnet-0bbbbbbbbbbbbbbbb"]


def cluster(account, resource):
    """Any other member of CreateCluster may be given too."""
    name = resource["name"]
    body = {"roleArn": f"arn:aws:iam::{ACCOUNT}:role/cluster", "resourcesVpcConfig": {"subnetIds": SUBNETS}} | resource
    common = {"clusterName": name, "subnets": SUBNETS, "nodeRole": f"arn:aws:iam::{ACCOUNT}:role/node"}
    wanted = [checked("CreateNodegroup", common | group) for group in body.pop("groups", [])]
    planted = clusters.add(account, checked("CreateCluster", body))
    planted.view["status"], version = "ACTIVE", planted.view["version"]
    try:
        for given in wanted:
            # As if the control plane had been upgraded since.
            planted.view["version"] = given.get("version", version)
            groups.launch(groups.add(account, given))
        planted.view["version"] = version
    except Refusal:
        del account.clusters[name]
        raise
    return planted.view


def size(account, resource):
    group, desired = find_group(account, resource), resource["desiredNodes"]
    scaling = group.view["scalingConfig"] | {"desiredSize": desired}
    checked("UpdateNodegroupConfig", address(group) | {"scalingConfig": scaling})
    group.view["scalingConfig"] = scaling
    return group.view


def labels(account, resource):
    group = find_group(account, resource)
    checked("UpdateNodegroupConfig", address(group) | {"labels": {"addOrUpdateLabels": resource["labels"]}})
    group.view["labels"] = resource["labels"]
    return group.view


def find_group(account, resource):
    """`cluster` is needed only where several clusters have a group of that name."""
    among = account.cluster(resource["cluster"]).groups.values() if "cluster" in resource else account.groups()
    found = [group for group in among if group.name == resource["name"]]
    if len(found) != 1:
        raise ValueError(f"{len(found)} node groups are named {resource['name']}")
    return found[0]


def address(group):
    return {member: group.view[member] for member in ("clusterName", "nodegroupName")}


def checked(operation, given):
    routes.check(contract.load().operations[operation], given)
    return given


KINDS = {"cluster": cluster, "nodePoolSize": size, "nodePoolLabels": labels}
