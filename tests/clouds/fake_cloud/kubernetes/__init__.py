"""A real Kubernetes API server, for the test servers whose clusters a client talks to.

Only etcd and kube-apiserver run. Nothing schedules or runs pods, collects garbage or empties a deleted namespace. The
rules that the controller manager would aggregate into the ClusterRoles `view`, `edit` and `admin` are written once, at
the start.
"""

from .client import ApiError, Client
from .loan import Loan
from .nodes import NodePool
from .server import ApiServer

__all__ = ["ApiError", "ApiServer", "Client", "Loan", "NodePool"]
