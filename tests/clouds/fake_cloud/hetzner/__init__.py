"""Hetzner Cloud's API, for one project."""

from .api import Cloud

__all__ = ["Cloud"]
