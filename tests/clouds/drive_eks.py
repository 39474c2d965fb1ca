"""Drives the EKS test server with the vendor's own client, and leaves it as it was.

Usage: drive_eks.py URL CREDENTIAL_JSON, with the Python of `tests/tools managed-clients`

The account must have no cluster, because only the oldest has an API server.
"""

import base64
import http.client
import ipaddress
import json
import os
import ssl
import sys
import time
import uuid
from contextlib import closing, contextmanager
from urllib.parse import urlsplit

import boto3
from botocore.auth import SigV4QueryAuth
from botocore.awsrequest import AWSRequest
from botocore.config import Config
from botocore.credentials import Credentials
from botocore.exceptions import ClientError

REGION = "eu-west-1"
NAME = "drive"
ROLE = "arn:aws:iam::111122223333:role/drive"
SUBNETS = ["subnet-0aaaaaaaaaaaaaaaa", "subnet-0bbbbbbbbbbbbbbbb"]
TAGS = {"example.com/owner": "drive"}
WAIT = {"WaiterConfig": {"Delay": 0.05, "MaxAttempts": 600}}
WEB = {"clusterName": NAME, "nodegroupName": "web"}


@contextmanager
def refused(code, status):
    try:
        yield
    except ClientError as error:
        found, metadata = error.response["Error"], error.response["ResponseMetadata"]
        assert (found["Code"], metadata["HTTPStatusCode"]) == (code, status), error
        assert found["Message"] and metadata["RequestId"], error.response
    else:
        raise AssertionError(f"expected {code}")


def on_loopback(url):
    if not ipaddress.ip_address(urlsplit(url).hostname).is_loopback:
        sys.exit(f"{url} must be on loopback: this creates and deletes resources")
    return url


def connect(url, key_id, secret, region=REGION):
    keys = {"aws_access_key_id": key_id, "aws_secret_access_key": secret}
    config = Config(retries={"total_max_attempts": 1}, proxies={})
    return boto3.client("eks", endpoint_url=on_loopback(url), region_name=region, config=config, **keys)


def bearer_token(key_id, secret, cluster=NAME):
    """The URL is only signed, never called."""
    url = f"https://sts.{REGION}.amazonaws.com/?Action=GetCallerIdentity&Version=2011-06-15"
    request = AWSRequest("GET", url, headers={"x-k8s-aws-id": cluster})
    SigV4QueryAuth(Credentials(key_id, secret), "sts", REGION, expires=60).add_auth(request)
    return "k8s-aws-v1." + base64.urlsafe_b64encode(request.url.encode()).decode().rstrip("=")


def get_nodes(cluster, token):
    """The status, and the nodes of the group `web`."""
    tls = ssl.create_default_context(cadata=base64.b64decode(cluster["certificateAuthority"]["data"]).decode())
    address = urlsplit(on_loopback(cluster["endpoint"])).netloc
    with closing(http.client.HTTPSConnection(address, context=tls, timeout=30)) as connection:
        path = "/api/v1/nodes?labelSelector=eks.amazonaws.com/nodegroup%3Dweb"
        connection.request("GET", path, headers={"Authorization": f"Bearer {token}"})
        response = connection.getresponse()
        return response.status, json.load(response).get("items")


def finish(eks, started, **group):
    for _ in range(600):
        update = eks.describe_update(name=NAME, updateId=started["update"]["id"], **group)["update"]
        if update["status"] != "InProgress":
            break
        time.sleep(0.05)
    assert update["status"] == "Successful", update
    listed = eks.get_paginator("list_updates").paginate(name=NAME, **group).build_full_result()
    assert update["id"] in listed["updateIds"]


def check_signatures(url, key_id, secret):
    with refused("InvalidSignatureException", 403):
        connect(url, key_id, secret + "x").list_clusters()
    with refused("InvalidSignatureException", 403):
        connect(url, key_id, secret, "us-east-1").list_clusters()
    with refused("UnrecognizedClientException", 403):
        connect(url, key_id + "X", secret).list_clusters()


def make_cluster(eks):
    wanted = {"name": NAME, "version": "1.32", "roleArn": ROLE, "resourcesVpcConfig": {"subnetIds": SUBNETS}}
    wanted |= {"tags": TAGS, "accessConfig": {"authenticationMode": "API"}}
    token = str(uuid.uuid4())
    first = eks.create_cluster(**wanted, clientRequestToken=token)["cluster"]
    assert first["status"] == "CREATING" and "endpoint" not in first
    eks.get_waiter("cluster_active").wait(name=NAME, **WAIT)
    assert eks.create_cluster(**wanted, clientRequestToken=token)["cluster"] == first
    with refused("InvalidParameterException", 400):
        eks.create_cluster(**wanted | {"version": "1.33"}, clientRequestToken=token)
    with refused("ResourceInUseException", 409):
        eks.create_cluster(**wanted)
    finish(eks, eks.update_cluster_config(name=NAME, upgradePolicy={"supportType": "STANDARD"}))
    cluster = eks.describe_cluster(name=NAME)["cluster"]
    assert cluster["upgradePolicy"] == {"supportType": "STANDARD"}
    assert eks.list_clusters()["clusters"] == [NAME]
    return cluster


def make_group(eks, name, **wanted):
    eks.create_nodegroup(clusterName=NAME, nodegroupName=name, subnets=SUBNETS, nodeRole=ROLE, tags=TAGS, **wanted)
    eks.get_waiter("nodegroup_active").wait(clusterName=NAME, nodegroupName=name, **WAIT)
    return eks.describe_nodegroup(clusterName=NAME, nodegroupName=name)["nodegroup"]


def edit_tags(eks, arn):
    eks.tag_resource(resourceArn=arn, tags={"a b": "1", "c/d+e": ""})
    assert eks.list_tags_for_resource(resourceArn=arn)["tags"] == TAGS | {"a b": "1", "c/d+e": ""}
    eks.untag_resource(resourceArn=arn, tagKeys=["c/d+e", "a b"])
    assert eks.list_tags_for_resource(resourceArn=arn)["tags"] == TAGS


def edit_group(eks, nodes):
    assert [node["spec"]["taints"] for node in nodes()] == [[{"key": "old", "effect": "NoSchedule"}]] * 2
    before = {node["metadata"]["name"] for node in nodes()}
    labels = {"addOrUpdateLabels": {"tier": "front"}, "removeLabels": ["old"]}
    taints = {
        "addOrUpdateTaints": [{"key": "new", "value": "1", "effect": "NO_EXECUTE"}],
        "removeTaints": [{"key": "old", "effect": "NO_SCHEDULE"}],
    }
    scaling = {"maxSize": 3, "desiredSize": 3}
    started = eks.update_nodegroup_config(**WEB, labels=labels, taints=taints, scalingConfig=scaling)
    finish(eks, started, nodegroupName="web")
    assert before < {node["metadata"]["name"] for node in nodes()}
    for node in nodes():
        assert node["metadata"]["labels"]["tier"] == "front" and "old" not in node["metadata"]["labels"]
        assert node["spec"]["taints"] == [{"key": "new", "value": "1", "effect": "NoExecute"}]
    with refused("InvalidParameterException", 400):
        eks.update_nodegroup_config(**WEB, scalingConfig=scaling)
    with refused("InvalidParameterException", 400):
        eks.update_nodegroup_config(**WEB, scalingConfig={"maxSize": 2})


def upgrade(eks, nodes):
    with refused("InvalidParameterException", 400):
        eks.update_cluster_version(name=NAME, version="1.34")
    finish(eks, eks.update_cluster_version(name=NAME, version="1.33"))
    with refused("InvalidParameterException", 400):  # the groups are behind
        eks.update_cluster_version(name=NAME, version="1.34")
    finish(eks, eks.update_nodegroup_version(**WEB), nodegroupName="web")
    assert [node["status"]["nodeInfo"]["kubeletVersion"][:6] for node in nodes()] == ["v1.33."] * 3


def page_through_groups(eks):
    for name in ("idle-a", "idle-b"):
        make_group(eks, name, scalingConfig={"minSize": 0, "maxSize": 1, "desiredSize": 0}, capacityType="SPOT")
    pages = list(eks.get_paginator("list_nodegroups").paginate(clusterName=NAME, PaginationConfig={"PageSize": 2}))
    names = [name for page in pages for name in page["nodegroups"]]
    assert len(pages) > 1 and names == ["idle-a", "idle-b", "web"], pages
    return names


def delete_all(eks, groups, nodes):
    with refused("ResourceInUseException", 409):
        eks.delete_cluster(name=NAME)
    for name in groups:
        eks.delete_nodegroup(clusterName=NAME, nodegroupName=name)
        eks.get_waiter("nodegroup_deleted").wait(clusterName=NAME, nodegroupName=name, **WAIT)
    assert nodes() == []
    eks.delete_cluster(name=NAME)
    eks.get_waiter("cluster_deleted").wait(name=NAME, **WAIT)
    with refused("ResourceNotFoundException", 404):
        eks.describe_cluster(name=NAME)


def main(url, credential):
    # Nothing may come from the machine's own AWS set-up.
    for name in [name for name in os.environ if name.startswith("AWS_")]:
        del os.environ[name]
    os.environ |= {"AWS_CONFIG_FILE": os.devnull, "AWS_SHARED_CREDENTIALS_FILE": os.devnull}
    os.environ |= {"AWS_EC2_METADATA_DISABLED": "true", "no_proxy": "*"}
    keys = json.loads(credential)["eks"]
    key_id, secret = keys["accessKeyId"], keys["secretAccessKey"]

    check_signatures(url, key_id, secret)
    eks = connect(url, key_id, secret)
    cluster = make_cluster(eks)
    assert get_nodes(cluster, bearer_token(key_id, secret)) == (200, [])
    assert get_nodes(cluster, bearer_token(key_id, secret + "x"))[0] == 401
    assert get_nodes(cluster, bearer_token(key_id, secret, "other"))[0] == 401

    def nodes():
        return get_nodes(cluster, bearer_token(key_id, secret))[1]

    group = make_group(eks, "web", labels={"old": "1"}, taints=[{"key": "old", "effect": "NO_SCHEDULE"}])
    assert (group["instanceTypes"], group["diskSize"], group["version"]) == (["t3.medium"], 20, "1.32")
    edit_tags(eks, cluster["arn"])
    edit_tags(eks, group["nodegroupArn"])
    edit_group(eks, nodes)
    upgrade(eks, nodes)
    delete_all(eks, page_through_groups(eks), nodes)


if __name__ == "__main__":
    main(*sys.argv[1:])
