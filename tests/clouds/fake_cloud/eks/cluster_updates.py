"""Changes to a cluster's version and configuration."""

from . import updates, versions
from .clusters import check_served, merge_logging
from .errors import Violation, invalid

# A cluster may only move one step to the right.
AUTHENTICATION_MODES = ["CONFIG_MAP", "API_AND_CONFIG_MAP", "API"]
ENDPOINT_PARAMS = {
    "endpointPublicAccess": "EndpointPublicAccess",
    "endpointPrivateAccess": "EndpointPrivateAccess",
    "publicAccessCidrs": "PublicAccessCidrs",
}
NETWORK_PARAMS = {"subnetIds": "Subnets", "securityGroupIds": "SecurityGroups"}


def update_version(account, given):
    cluster = account.cluster(given["name"])
    updates.check_idle(cluster)
    old, new = cluster.view["version"], given["version"]
    if versions.steps(old, new) != 1:
        raise invalid(f"Unsupported Kubernetes minor version update from {old} to {new}")
    if behind := [group.name for group in cluster.groups.values() if group.view["version"] != old]:
        raise invalid(f"Nodegroups {', '.join(behind)} must be updated to match cluster version {old} first")
    return updates.start(account, cluster, "VersionUpdate", {"Version": new}, lambda: {"version": new})


def update_config(account, given):
    members = given.keys() - {"name", "clientRequestToken"}
    check_served(given, {"name", "clientRequestToken", *CHANGES})
    if len(members) != 1:
        raise Violation("Only one type of update can be allowed, and one is required.")
    [member] = members
    cluster = account.cluster(given["name"])
    updates.check_idle(cluster)
    kind, params, new = CHANGES[member](cluster.view[member], given[member])
    if new == cluster.view[member]:
        raise invalid(f"No changes needed: the cluster is already at the desired {member}.")
    return updates.start(account, cluster, kind, params, lambda: {member: new})


def change_vpc(old, wanted):
    for kind, names in [("EndpointAccessUpdate", ENDPOINT_PARAMS), ("VpcConfigUpdate", NETWORK_PARAMS)]:
        if wanted.keys() <= names.keys():
            new = old | wanted
            if not new["endpointPublicAccess"] and not new["endpointPrivateAccess"]:
                raise invalid("Private and public endpoint access cannot both be disabled.")
            if len(set(new["subnetIds"])) < 2:
                raise Violation("Subnets specified must be in at least two different AZs")
            return kind, {names[name]: value for name, value in wanted.items()}, new
    raise Violation("Only one type of update can be allowed.")


def change_access(old, wanted):
    before, after = old["authenticationMode"], (old | wanted)["authenticationMode"]
    if AUTHENTICATION_MODES.index(after) - AUTHENTICATION_MODES.index(before) not in (0, 1):
        raise invalid(f"Unsupported authentication mode update from {before} to {after}")
    return "AccessConfigUpdate", {"AuthenticationMode": after}, old | wanted


# A member of the request: (old, wanted) -> the update's type, its params, and the member's new value.
CHANGES = {
    "resourcesVpcConfig": change_vpc,
    "accessConfig": change_access,
    "logging": lambda old, wanted: ("LoggingUpdate", {"ClusterLogging": wanted}, merge_logging(old, wanted)),
    "upgradePolicy": lambda old, wanted: ("UpgradePolicyUpdate", {"UpgradePolicy": wanted}, old | wanted),
    "deletionProtection": lambda _, wanted: ("DeletionProtectionUpdate", {"DeletionProtection": wanted}, wanted),
}
