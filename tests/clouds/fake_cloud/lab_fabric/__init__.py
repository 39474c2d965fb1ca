"""The fabric whose machines are lab hosts. See docs/lab.md."""

from .converge import LabFabric

__all__ = ["LabFabric"]
