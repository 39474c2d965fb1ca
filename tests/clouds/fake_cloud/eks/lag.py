"""Reads that trail writes."""

import copy
import time


class Lag:
    def __init__(self, frame):
        self.frame = frame
        self.past = {}  # a resource's key: [(until when it is shown, its description before a write)]

    def note_write(self, resource):
        if seconds := self.frame.settings["lagSeconds"]:
            self.past.setdefault(resource.key, []).append((time.monotonic() + seconds, copy.deepcopy(resource.view)))

    def forget(self, key):
        self.past.pop(key, None)

    def stale(self, key):
        """What a read still shows, even of a resource that is gone by now, or None."""
        return next((view for until, view in self.past.get(key, []) if until > time.monotonic()), None)
