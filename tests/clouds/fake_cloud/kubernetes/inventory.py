"""Finds and removes objects of every kind."""

from .client import ApiError

# The API server keeps these itself, and may make them at any time.
OWN = (
    "/api/v1/namespaces/kube-system/configmaps/extension-apiserver-authentication",
    "/api/v1/namespaces/kube-system/configmaps/kube-apiserver-legacy-service-account-token-tracking",
    "/apis/coordination.k8s.io/v1/namespaces/kube-system/leases/apiserver-",
    "/apis/flowcontrol.apiserver.k8s.io/",
    "/apis/apiregistration.k8s.io/",
)


def objects(client):
    """The path of each object."""
    groups = client.get("/apis")["groups"]
    for root in ["/api/v1", *(f"/apis/{group['preferredVersion']['groupVersion']}" for group in groups)]:
        # A group may be listed for a moment after its last definition has gone.
        for resource in (client.get(root) or {}).get("resources", []):
            if not {"list", "delete"} <= set(resource["verbs"]):
                continue
            for item in (client.get(f"{root}/{resource['name']}") or {}).get("items") or []:
                scope = f"/namespaces/{item['metadata']['namespace']}" if resource["namespaced"] else ""
                path = f"{root}{scope}/{resource['name']}/{item['metadata']['name']}"
                if not path.startswith(OWN):
                    yield path


def remove(client, paths):
    # What holds other objects goes after them.
    for path in sorted(paths, key=lambda path: is_namespace(path) or "/customresourcedefinitions/" in path):
        client.purge(path)
        if is_namespace(path):
            finalize(client, path)


def is_namespace(path):
    return path.rpartition("/")[0] == "/api/v1/namespaces"


def finalize(client, path):
    """The namespace controller's last step."""
    if namespace := client.get(path):
        try:
            client.put(f"{path}/finalize", namespace | {"spec": {"finalizers": []}})
        except ApiError as error:
            if error.status != 404:
                raise
