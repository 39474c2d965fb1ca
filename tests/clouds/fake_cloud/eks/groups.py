"""A node group's life, from creation to deletion."""

import time
import uuid

from . import versions
from .account import Group
from .clusters import check_served
from .errors import invalid
from .identity import arn
from .listing import page

ECHOED = {"labels", "taints", "remoteAccess", "nodeRepairConfig"}
SERVED = ECHOED | {
    *("clusterName", "nodegroupName", "subnets", "nodeRole", "scalingConfig", "instanceTypes", "amiType", "tags"),
    *("capacityType", "diskSize", "updateConfig", "version", "releaseVersion", "clientRequestToken"),
}


def create(account, given):
    group, settings = add(account, given), account.frame.settings
    failure = account.failure("NodeCreationFailure") or (settings["poolsFail"] and "NodeCreationFailure")

    def finish():
        group.overdue = None
        if group.status != "CREATING":
            return
        if settings["stuck"]:
            group.overdue = finish
        elif failure:
            fail(group, "CREATE_FAILED", failure, "Instances failed to join the kubernetes cluster")
        else:
            launch(group)

    account.soon(finish)
    return {"nodegroup": group.view}


def add(account, given):
    check_served(given, SERVED)
    if given["clusterName"] not in account.clusters:
        # The model does not declare ResourceNotFoundException for this operation.
        raise invalid(f"No cluster found for name: {given['clusterName']}.")
    cluster, name = account.cluster(given["clusterName"]), given["nodegroupName"]
    if name in cluster.groups:
        message = f"NodeGroup already exists with name {name} and cluster name {cluster.name}"
        raise cluster.groups[name].in_use(message)
    if cluster.status == "UPDATING":
        raise cluster.in_use(f"Cluster '{cluster.name}' has an update in progress")
    if cluster.status != "ACTIVE":
        raise cluster.refusal("InvalidRequestException", f"Cluster '{cluster.name}' is not in ACTIVE status")
    version = cluster.view["version"]
    if given.get("version", version) != version:
        raise invalid(f"The node group's version must be the cluster's, {version}.")

    ami = given.get("amiType", "AL2023_x86_64_STANDARD")
    view = {
        "nodegroupName": name,
        "nodegroupArn": arn(f"nodegroup/{cluster.name}/{name}/{uuid.uuid4()}"),
        "clusterName": cluster.name,
        "version": version,
        "releaseVersion": versions.release(version, given.get("releaseVersion")),
        "createdAt": time.time(),
        "modifiedAt": time.time(),
        "status": "CREATING",
        "capacityType": given.get("capacityType", "ON_DEMAND"),
        "scalingConfig": given.get("scalingConfig") or {"minSize": 1, "maxSize": 2, "desiredSize": 2},
        "instanceTypes": given.get("instanceTypes") or ["t3.medium"],
        "subnets": given["subnets"],
        "amiType": ami,
        "nodeRole": given["nodeRole"],
        "diskSize": given.get("diskSize", 50 if ami.startswith("WINDOWS") else 20),
        "health": {"issues": []},
        "updateConfig": given.get("updateConfig") or {"maxUnavailable": 1},
        "tags": given.get("tags", {}),
    } | {member: given[member] for member in ECHOED if given.get(member)}
    cluster.groups[name] = group = Group((cluster.name, name), view["nodegroupArn"], view)
    account.lag.forget(group.key)
    return group


def launch(group):
    scaling_group = {"name": f"eks-{group.name}-{group.arn.rpartition('/')[2]}"}
    group.view |= {"status": "ACTIVE", "modifiedAt": time.time(), "resources": {"autoScalingGroups": [scaling_group]}}
    group.launched = True


def fail(group, status, code, message):
    issue = {"code": code, "message": message, "resourceIds": [group.name]}
    group.view |= {"status": status, "modifiedAt": time.time(), "health": {"issues": [issue]}}


def list_names(account, given):
    return page(account, given, "nodegroups", account.cluster(given["clusterName"]).groups)


def describe(account, given):
    key = given["clusterName"], given["nodegroupName"]
    return {"nodegroup": account.lag.stale(key) or account.group(*key).view}


def delete(account, given):
    group = account.group(given["clusterName"], given["nodegroupName"])
    failure = account.failure("Ec2SecurityGroupDeletionFailure")

    def finish():
        if failure:
            fail(group, "DELETE_FAILED", failure, "A resource of the node group has a dependent object")
        else:
            del account.cluster(given["clusterName"]).groups[group.name]

    if group.status == "UPDATING":
        raise group.in_use(f"Cannot delete because node group {group.name} currently has an update in progress")
    if group.status != "DELETING":
        account.lag.note_write(group)
        group.view |= {"status": "DELETING", "modifiedAt": time.time()}
        account.soon(finish)
    return {"nodegroup": group.view}
