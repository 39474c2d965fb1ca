"""Drives the GCE test server with Google's own client: creates, pages through and deletes one of each resource.

Usage: drive_gce.py URL KEYFILE
"""

import json
import sys
import time
import uuid
from pathlib import Path
from urllib.parse import urlsplit

import httplib2
from google.oauth2.service_account import Credentials
from google_auth_httplib2 import AuthorizedHttp
from googleapiclient.discovery import build
from googleapiclient.errors import HttpError

REGION, ZONE = "europe-west1", "europe-west1-b"
PUBLIC_KEY = "ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIBrgX39di2uwoWP/gh8s5wbGrYbRlX5/pAeL33w3QhV1 driver"


def connect(api, endpoint, key):
    # The client would otherwise turn to Google's hosts, with whatever credentials it can find.
    assert {urlsplit(url).hostname for url in (endpoint, key["token_uri"])} == {"127.0.0.1"}, "loopback only"
    credentials = Credentials.from_service_account_info(key, scopes=["https://www.googleapis.com/auth/compute"])
    http = AuthorizedHttp(credentials, httplib2.Http(timeout=30, proxy_info=None))
    return build(api, "v1", http=http, static_discovery=True, client_options={"api_endpoint": endpoint})


def refused(status, reason, action):
    try:
        action()
    except HttpError as error:
        assert (error.status_code, error.error_details[0]["reason"]) == (status, reason), error
    else:
        raise AssertionError(f"expected {status} {reason}")


def eventually(look):
    deadline = time.monotonic() + 60
    while not (found := look()):
        assert time.monotonic() < deadline, "timed out"
        time.sleep(0.05)
    return found


class Resource:
    """One collection of the API in one scope. `key` is the parameter that names a resource."""

    def __init__(self, compute, collection, key, **scope):
        self.api, self.key, self.scope = getattr(compute, collection)(), key, scope
        level = next((level for level in ("zone", "region") if level in scope), "global")
        self.operations = getattr(compute, f"{level}Operations")()

    def call(self, verb, name=None, **arguments):
        return getattr(self.api, verb)(**self.scope, **({self.key: name} if name else {}), **arguments).execute()

    def attempt(self, verb, name=None, **arguments):
        operation = self.call(verb, name, **arguments)
        while operation["status"] != "DONE":
            operation = self.operations.wait(**self.scope, operation=operation["name"]).execute()
        return operation

    def write(self, verb, name=None, **arguments):
        operation = self.attempt(verb, name, **arguments)
        assert "error" not in operation, operation
        return operation

    def names(self, **arguments):
        request, names = self.api.list(**self.scope, maxResults=1, **arguments), []
        while request:
            page = request.execute()
            assert len(page.get("items", [])) <= 1
            names += [item["name"] for item in page.get("items", [])]
            request = self.api.list_next(request, page)
        return names


class Drive:
    def __init__(self, url, key):
        self.project, self.email = key["project_id"], key["client_email"]
        self.compute = connect("compute", f"{url}/", key)
        self.os_login = connect("oslogin", url.removesuffix("compute/v1") + "oslogin/", key)
        self.created = []
        self.groups = self.resource("instanceGroupManagers", "instanceGroupManager", zone=ZONE)
        self.instances = self.resource("instances", "instance", zone=ZONE)

    def resource(self, collection, key, **scope):
        return Resource(self.compute, collection, key, project=self.project, **scope)

    def create(self, resource, name="drive", **body):
        body["name"], request_id = name, str(uuid.uuid4())
        operation = resource.write("insert", body=body, requestId=request_id)
        assert resource.call("insert", body=body, requestId=request_id)["name"] == operation["name"]
        refused(409, "alreadyExists", lambda: resource.call("insert", body=body))
        assert name in resource.names()
        assert resource.names(filter=f"name={name}") == resource.names(filter=f"name eq .{name[1:]}") == [name]
        self.created.append((resource, name))
        return resource.call("get", name)

    def catalogue(self):
        assert ZONE in self.resource("zones", "zone").names()
        assert len(self.resource("regions", "region").call("get", REGION)["zones"]) == 3
        types = self.resource("machineTypes", "machineType", zone=ZONE)
        assert types.names(filter="architecture=ARM64") == ["t2a-standard-1"]
        refused(404, "notFound", lambda: types.call("get", "e2-imaginary"))
        self.image = self.compute.images().getFromFamily(project="debian-cloud", family="debian-13").execute()
        assert self.compute.images().get(project="debian-cloud", image=self.image["name"]).execute() == self.image

    def network(self):
        networks = self.resource("networks", "network")
        network = self.create(networks, autoCreateSubnetworks=False)["selfLink"]
        subnetworks = self.resource("subnetworks", "subnetwork", region=REGION)
        self.subnetwork = self.create(subnetworks, network="global/networks/drive", ipCidrRange="10.9.0.0/24")
        assert self.subnetwork["network"] == network
        failure = networks.attempt("delete", "drive")["error"]["errors"][0]
        assert failure["code"] == "RESOURCE_IN_USE_BY_ANOTHER_RESOURCE"
        firewalls = self.resource("firewalls", "firewall")
        self.create(firewalls, network=network, allowed=[{"IPProtocol": "tcp", "ports": ["22"]}])
        firewalls.write("patch", "drive", body={"sourceRanges": ["10.0.0.0/8"]})
        patched = firewalls.call("get", "drive")
        assert (patched["sourceRanges"], patched["allowed"][0]["ports"]) == (["10.0.0.0/8"], ["22"])
        nat = {"natIpAllocateOption": "AUTO_ONLY", "sourceSubnetworkIpRangesToNat": "ALL_SUBNETWORKS_ALL_IP_RANGES"}
        self.create(self.resource("routers", "router", region=REGION), network=network, nats=[nat | {"name": "drive"}])

    def properties(self, machine_type):
        return {
            "machineType": machine_type,
            "canIpForward": True,
            "disks": [{"boot": True, "autoDelete": True, "initializeParams": {"sourceImage": self.image["selfLink"]}}],
            "networkInterfaces": [{"subnetwork": self.subnetwork["selfLink"], "accessConfigs": [{"name": "nat"}]}],
            "metadata": {"items": [{"key": "enable-guest-attributes", "value": "TRUE"}]},
        }

    def members(self):
        eventually(lambda: self.groups.call("get", "drive")["status"]["isStable"])
        listed = self.groups.call("listManagedInstances", "drive").get("managedInstances", [])
        return {member["name"]: member for member in listed}

    def group(self):
        templates, marks = self.resource("instanceTemplates", "instanceTemplate"), {"labels": {"by": "drive"}}
        small = self.create(templates, "small", properties=self.properties("e2-small") | marks)["selfLink"]
        medium = self.create(templates, "medium", properties=self.properties("e2-medium") | marks)["selfLink"]
        self.create(self.groups, instanceTemplate=small, targetSize=0, baseInstanceName="drive")
        refused(400, "resourceInUseByAnotherResource", lambda: templates.call("delete", "small"))
        self.groups.write("resize", "drive", size=1)
        self.groups.write("createInstances", "drive", body={"instances": [{"name": "chosen"}]})
        members = self.members()
        assert len(members) == 2 and self.instances.names(filter="labels.by=drive") == sorted(members)
        assert [item["name"] for item in self.groups.call("listPerInstanceConfigs", "drive")["items"]] == ["chosen"]
        assert self.resource("instanceGroups", "instanceGroup", zone=ZONE).call("get", "drive")["size"] == 2

        other = {"instances": [member["instance"] for name, member in members.items() if name != "chosen"]}
        self.groups.write("deleteInstances", "drive", body=other)
        refused(400, "memberNotFound", lambda: self.groups.call("deleteInstances", "drive", body=other))
        self.groups.write("deleteInstances", "drive", body=other | {"skipInstancesOnValidationError": True})
        assert list(self.members()) == ["chosen"]

        self.groups.write("setInstanceTemplate", "drive", body={"instanceTemplate": medium})
        self.instances.write("delete", "chosen")
        repaired = self.members()["chosen"]
        assert repaired["id"] != members["chosen"]["id"] and repaired["version"]["instanceTemplate"] == small
        self.groups.write("recreateInstances", "drive", body={"instances": [repaired["instance"]]})
        assert self.members()["chosen"]["version"]["instanceTemplate"] == medium

        patch = {"instanceLifecyclePolicy": {"defaultActionOnFailure": "DO_NOTHING"}}
        refused(412, "conditionNotMet", lambda: self.groups.call("patch", "drive", body=patch))
        self.groups.write(
            "patch", "drive", body=patch | {"fingerprint": self.groups.call("get", "drive")["fingerprint"]}
        )
        self.instances.write("stop", "chosen")
        assert self.members()["chosen"]["instanceStatus"] == "TERMINATED"
        assert "items" not in self.groups.call("listErrors", "drive")

    def stray(self):
        types = f"zones/{ZONE}/machineTypes"
        vm = self.create(self.instances, "stray", **self.properties(f"{types}/e2-small"))
        eventually(lambda: self.host_keys("stray"))
        self.instances.write("setMetadata", "stray", body=vm["metadata"] | {"items": [{"key": "a", "value": "b"}]})
        refused(412, "conditionNotMet", lambda: self.instances.call("setMetadata", "stray", body=vm["metadata"]))
        resize = {"machineType": f"{types}/e2-medium"}
        refused(400, "resourceNotReady", lambda: self.instances.call("setMachineType", "stray", body=resize))
        self.instances.write("stop", "stray")
        self.instances.write("setMachineType", "stray", body=resize)
        self.instances.write("start", "stray")
        everywhere = self.compute.instances().aggregatedList(project=self.project, filter="status=RUNNING").execute()
        (running,) = everywhere["items"][f"zones/{ZONE}"]["instances"]
        assert running["machineType"].endswith("/e2-medium")
        assert self.resource("disks", "disk", zone=ZONE).names() == ["chosen", "stray"]
        route = {"network": self.subnetwork["network"], "destRange": "10.244.1.0/24", "nextHopInstance": vm["selfLink"]}
        self.create(self.resource("routes", "route"), **route)

    def host_keys(self, name):
        try:
            return self.instances.call("getGuestAttributes", name, queryPath="hostkeys/")["queryValue"]["items"]
        except HttpError as error:
            assert error.status_code == 404, error

    def balancer(self):
        address = self.create(self.resource("addresses", "address", region=REGION))
        checks = self.resource("regionHealthChecks", "healthCheck", region=REGION)
        check = self.create(checks, type="TCP", tcpHealthCheck={"port": 6443})
        services = self.resource("regionBackendServices", "backendService", region=REGION)
        service = self.create(
            services, loadBalancingScheme="EXTERNAL", protocol="TCP", healthChecks=[check["selfLink"]]
        )
        patch = {"backends": [{"group": self.groups.call("get", "drive")["instanceGroup"]}]}
        services.write("patch", "drive", body=patch | {"fingerprint": service["fingerprint"]})
        refused(400, "resourceInUseByAnotherResource", lambda: self.groups.call("delete", "drive"))
        rules = self.resource("forwardingRules", "forwardingRule", region=REGION)
        rule = self.create(rules, IPAddress=address["selfLink"], portRange="6443", backendService=service["selfLink"])
        assert rule["IPAddress"] == address["address"]
        labels = {"labels": {"by": "drive"}, "labelFingerprint": rule["labelFingerprint"]}
        rules.write("setLabels", resource="drive", body=labels)
        assert rules.names(filter="labels.by=drive") == ["drive"]

    def access(self):
        projects = self.resource("projects", None)
        before = projects.call("get")["commonInstanceMetadata"]
        more = before | {"items": [*before["items"], {"key": "drive", "value": "yes"}]}
        projects.write("setCommonInstanceMetadata", body=more)
        refused(412, "conditionNotMet", lambda: projects.call("setCommonInstanceMetadata", body=before))
        current = projects.call("get")["commonInstanceMetadata"]
        assert current["items"] == more["items"]
        projects.write("setCommonInstanceMetadata", body=current | {"items": before["items"]})

        users, user = self.os_login.users(), f"users/{self.email}"
        reply = users.importSshPublicKey(parent=user, projectId=self.project, body={"key": PUBLIC_KEY}).execute()
        assert reply["loginProfile"]["posixAccounts"][0]["username"].startswith("sa_")
        (fingerprint,) = reply["loginProfile"]["sshPublicKeys"]
        users.sshPublicKeys().delete(name=f"{user}/sshPublicKeys/{fingerprint}").execute()
        assert "sshPublicKeys" not in users.getLoginProfile(name=user).execute()

    def clean_up(self):
        for resource, name in reversed(self.created):
            resource.write("delete", name)
            assert name not in resource.names()
        assert not self.instances.names()


def main(url, key_file):
    drive = Drive(url, json.loads(Path(key_file).read_text()))
    for step in (
        drive.catalogue,
        drive.network,
        drive.group,
        drive.stray,
        drive.balancer,
        drive.access,
        drive.clean_up,
    ):
        step()
        print(f"{step.__name__}: ok")


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    main(*sys.argv[1:])
