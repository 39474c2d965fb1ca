from .errors import Refusal

MAX_TAGS = 50


def tagged(account, given):
    for resource in [*account.clusters.values(), *account.groups()]:
        if resource.arn == given["resourceArn"]:
            return resource
    if not given["resourceArn"].startswith("arn:aws:eks:"):
        raise Refusal("BadRequestException", f"Invalid ARN: {given['resourceArn']}")
    raise Refusal("NotFoundException", f"Resource not found: {given['resourceArn']}")


def read(account, given):
    return {"tags": tagged(account, given).view["tags"]}


def add(account, given):
    resource = tagged(account, given)
    return write(account, resource, resource.view["tags"] | given["tags"])


def remove(account, given):
    resource = tagged(account, given)
    kept = {key: value for key, value in resource.view["tags"].items() if key not in given["tagKeys"]}
    return write(account, resource, kept)


def write(account, resource, tags):
    if len(tags) > MAX_TAGS:
        raise Refusal("BadRequestException", f"A resource may have {MAX_TAGS} tags at most.")
    account.lag.note_write(resource)
    resource.view["tags"] = tags
    return {}
