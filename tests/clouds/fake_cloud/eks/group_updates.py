"""Changes to a node group's configuration and version."""

from . import rules, updates, versions
from .clusters import check_served
from .errors import invalid

COMMON = {"clusterName", "nodegroupName", "clientRequestToken"}
REPLACED = {"updateConfig", "nodeRepairConfig"}
# A member of the request: the types of the params that its own members appear as.
PARAMS = {
    "labels": {"addOrUpdateLabels": "LabelsToAdd", "removeLabels": "LabelsToRemove"},
    "taints": {"addOrUpdateTaints": "TaintsToAdd", "removeTaints": "TaintsToRemove"},
    "scalingConfig": {"minSize": "MinSize", "maxSize": "MaxSize", "desiredSize": "DesiredSize"},
    "updateConfig": {
        "maxUnavailable": "MaxUnavailable",
        "maxUnavailablePercentage": "MaxUnavailablePercentage",
        "updateStrategy": "UpdateStrategy",
    },
    "nodeRepairConfig": {"enabled": "NodeRepairEnabled"},
}


def update_config(account, given):
    check_served(given, COMMON | PARAMS.keys())
    group = account.group(given["clusterName"], given["nodegroupName"])
    updates.check_idle(group)
    # Bounds that leave out the current size are refused: the service does not move the size for the caller.
    scaling = group.view["scalingConfig"] | given.get("scalingConfig", {})
    changed = changes(group.view, given)
    for problem in [*rules.scaling_problems(scaling), *rules.taint_problems(changed.get("taints", []))]:
        raise invalid(problem)
    if not changed:
        raise invalid("No changes needed for the nodegroup config provided")
    params = {
        param: given[member][name]
        for member, names in PARAMS.items()
        for name, param in names.items()
        if name in given.get(member, {})
    }
    return updates.start(account, group, "ConfigUpdate", params, lambda: changes(group.view, given))


def changes(view, given):
    """The members of the description that the request alters."""
    old = {"labels": {}, "taints": []} | view
    new = {
        "labels": merge_labels(old["labels"], given.get("labels", {})),
        "taints": merge_taints(old["taints"], given.get("taints", {})),
        "scalingConfig": within_bounds(old["scalingConfig"] | given.get("scalingConfig", {})),
    } | {member: given[member] for member in REPLACED if given.get(member)}
    return {member: value for member, value in new.items() if value != old.get(member)}


def within_bounds(scaling):
    """An autoscaler may have left the new bounds while the update ran."""
    return scaling | {"desiredSize": min(max(scaling["desiredSize"], scaling["minSize"]), scaling["maxSize"])}


def merge_labels(labels, delta):
    kept = {key: value for key, value in labels.items() if key not in delta.get("removeLabels", [])}
    return kept | delta.get("addOrUpdateLabels", {})


def merge_taints(taints, delta):
    removed = {rules.taint_id(taint) for taint in delta.get("removeTaints", [])}
    merged = {rules.taint_id(taint): taint for taint in [*taints, *delta.get("addOrUpdateTaints", [])]}
    return [taint for identity, taint in merged.items() if identity not in removed]


def update_version(account, given):
    check_served(given, COMMON | {"version", "releaseVersion", "force"})
    group = account.group(given["clusterName"], given["nodegroupName"])
    updates.check_idle(group)
    cluster_version = account.cluster(given["clusterName"]).view["version"]
    version = given.get("version", cluster_version)
    if versions.steps(cluster_version, version) > 0:
        raise invalid(f"Requested version {version} is newer than the cluster's version {cluster_version}.")
    if versions.steps(group.view["version"], version) < 0:
        raise invalid(f"A node group cannot go back from version {group.view['version']} to {version}.")
    release = versions.release(version, given.get("releaseVersion"))
    params, new = {"Version": version, "ReleaseVersion": release}, {"version": version, "releaseVersion": release}
    return updates.start(account, group, "VersionUpdate", params, lambda: new)
