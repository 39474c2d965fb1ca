"""What the service asks of a request, and its model omits. Requests have passed the model by now."""

import re

ROLE = re.compile(r"arn:aws:iam::[0-9]{12}:role/([!-~]+/)?[\w+=,.@-]{1,64}", re.ASCII)
GROUP_NAME = re.compile(r"[0-9A-Za-z][A-Za-z0-9_-]{0,62}")
TAG_TEXT = re.compile(r"[\w +=.:/@-]*")
WORD = r"[A-Za-z0-9]([A-Za-z0-9._-]*[A-Za-z0-9])?"
DNS_LABEL = r"[a-z0-9]([a-z0-9-]*[a-z0-9])?"
KEY = re.compile(rf"({DNS_LABEL}(\.{DNS_LABEL})*/)?{WORD}")
VALUE = re.compile(f"({WORD})?")
MAX_TAINTS = 50


def problems(operation, given):
    if "clientRequestToken" in given and not 33 <= len(given["clientRequestToken"]) <= 126:
        yield "The client request token parameter must be between 33 and 126 characters."
    for member in ("roleArn", "nodeRole"):
        if member in given and not ROLE.fullmatch(given[member]):
            yield f"{member} is not the ARN of an IAM role: {given[member]}"
    yield from tag_problems(given.get("tags", {}))
    yield from scaling_problems(given.get("scalingConfig", {}))
    if {"maxUnavailable", "maxUnavailablePercentage"} <= set(given.get("updateConfig", {})):
        yield "Specify only one of maxUnavailable and maxUnavailablePercentage."
    if operation == "CreateCluster" and len(set(given["resourcesVpcConfig"].get("subnetIds", []))) < 2:
        yield "Subnets specified must be in at least two different AZs"
    if operation == "CreateNodegroup":
        yield from new_group_problems(given)
    if operation == "UpdateNodegroupConfig":
        yield from delta_problems(given.get("labels", {}), given.get("taints", {}))


def tag_problems(tags):
    for key, value in tags.items():
        if key.lower().startswith("aws:"):
            yield f"The tag key {key} has the reserved prefix aws:"
        if not TAG_TEXT.fullmatch(key + value):
            yield f"The tag {key} may hold only letters, numbers, spaces and + - = . _ : / @"


def scaling_problems(scaling):
    for low, high in [("minSize", "maxSize"), ("minSize", "desiredSize"), ("desiredSize", "maxSize")]:
        if low in scaling and high in scaling and scaling[low] > scaling[high]:
            yield f"{low} {scaling[low]} can't be greater than {high} {scaling[high]}"


def new_group_problems(given):
    if not GROUP_NAME.fullmatch(given["nodegroupName"]):
        yield f"nodegroupName must match {GROUP_NAME.pattern}"
    if not given["subnets"]:
        yield "subnets must not be empty"
    if len(given.get("scalingConfig", {})) not in (0, 3):
        yield "scalingConfig must have all of minSize, maxSize and desiredSize, or none"
    if given.get("diskSize", 1) < 1:
        yield "diskSize must be at least 1"
    if len(given.get("instanceTypes", [])) > 20:
        yield "instanceTypes may have 20 entries at most"
    yield from label_problems(given.get("labels", {}))
    yield from taint_problems(given.get("taints", []))


def delta_problems(labels, taints):
    added_labels, added_taints = labels.get("addOrUpdateLabels", {}), taints.get("addOrUpdateTaints", [])
    yield from label_problems(added_labels)
    yield from taint_problems(added_taints)
    yield from taint_problems(taints.get("removeTaints", []))
    for key in sorted(set(added_labels) & set(labels.get("removeLabels", []))):
        yield f"The label {key} cannot be both added and removed."
    removed = [taint_id(taint) for taint in taints.get("removeTaints", [])]
    for taint in added_taints:
        if taint_id(taint) in removed:
            yield f"The taint {taint.get('key')} cannot be both added and removed."


def label_problems(labels):
    for key, value in labels.items():
        if not KEY.fullmatch(key) or not VALUE.fullmatch(value):
            yield f"{key}={value} is not a valid Kubernetes label"
        if key.startswith("eks.amazonaws.com/"):
            yield f"The label {key} has a reserved prefix."


def taint_problems(taints):
    if len(taints) > MAX_TAINTS:
        yield f"A node group may have {MAX_TAINTS} taints at most."
    if len({taint_id(taint) for taint in taints}) < len(taints):
        yield "Taints must differ in key or effect."
    for taint in taints:
        if "effect" not in taint or not KEY.fullmatch(taint.get("key", "")):
            yield f"A taint needs a valid key and an effect: {taint}"
        if not VALUE.fullmatch(taint.get("value", "")):
            yield f"The taint's value {taint['value']} is not valid."


def taint_id(taint):
    """As in Kubernetes, one key may be there once for each effect."""
    return taint.get("key"), taint.get("effect")
