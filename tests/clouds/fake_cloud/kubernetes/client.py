"""A small Kubernetes client. Paths are the API's own, such as /api/v1/nodes/a."""

import http.client
import json
import threading
from contextlib import suppress


class ApiError(Exception):
    def __init__(self, status, body):
        super().__init__(f"{status}: {body.get('message', body) if isinstance(body, dict) else body}")
        self.status, self.body = status, body  # the body is a Status, as a rule


class Client:
    def __init__(self, port, tls):
        self.connection = http.client.HTTPSConnection("127.0.0.1", port, context=tls, timeout=60)
        self.lock = threading.Lock()

    def get(self, path):
        """None if there is no such object."""
        return self._unless_missing("GET", path)

    def list(self, path):
        return self.request("GET", path)["items"]

    def create(self, path, body):
        return self.request("POST", path, body)

    def put(self, path, body):
        return self.request("PUT", path, body)

    def patch(self, path, body, kind="merge-patch"):
        """The other kinds are "json-patch" and "strategic-merge-patch"."""
        return self.request("PATCH", path, body, f"application/{kind}+json")

    def delete(self, path):
        """None if there is no such object."""
        # Any other policy adds a finalizer that only the garbage collector removes.
        return self._unless_missing("DELETE", path, {"propagationPolicy": "Background", "gracePeriodSeconds": 0})

    def purge(self, path):
        """Deletes in spite of finalizers."""
        left = self.delete(path)
        if left and left.get("metadata", {}).get("finalizers"):
            self._unless_missing("PATCH", path, {"metadata": {"finalizers": None}}, "application/merge-patch+json")

    def request(self, method, path, body=None, content_type="application/json"):
        sent = method, path, None if body is None else json.dumps(body).encode(), {"Content-Type": content_type}
        with self.lock:
            try:
                status, answer = self._exchange(*sent)
            except OSError:  # the server closes idle connections
                status, answer = self._exchange(*sent)
        with suppress(ValueError):
            answer = json.loads(answer)
        if status >= 400:
            raise ApiError(status, answer)
        return answer

    def _exchange(self, *sent):
        try:
            self.connection.request(*sent)
            response = self.connection.getresponse()
            return response.status, response.read().decode()
        except OSError:
            self.connection.close()
            raise

    def _unless_missing(self, *arguments):
        try:
            return self.request(*arguments)
        except ApiError as error:
            if error.status != 404:
                raise
            return None
