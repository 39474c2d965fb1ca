"""Amazon EKS's API, for one account in eu-west-1. Its oldest live cluster has a real API server.

Settings, besides `actionSeconds`:

maxPerPage  the most names in a page of any list
lagSeconds  after an update, a change of tags or a deletion, describe shows the old object for this long
stuck       node groups stay CREATING until it is unset
poolsFail   node groups that are created while it is set end in CREATE_FAILED

Kinds for /plant:

cluster         {name, version, groups: [CreateNodegroup bodies]}: an ACTIVE cluster without tags
nodePoolSize    {name, desiredNodes, cluster?}: what an autoscaler does
nodePoolLabels  {name, labels, cluster?}: replaces a group's labels

GET /kubeconfig on the control API gives {"kubeconfig": an administrator's}.
"""

from .api import Cloud

__all__ = ["Cloud"]
