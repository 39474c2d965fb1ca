"""An API server is slow to start, so a test server has one, and lends it to its oldest live cluster."""

from .server import ApiServer


class Loan:
    """Made for `Cloud.open_backend`. A new Cloud calls `reset`, and its `sync` calls `settle`."""

    def __init__(self, token_webhook=None):
        self.server = ApiServer(token_webhook)
        self.holder = None

    def settle(self, clusters):
        """Takes the IDs of the live clusters, oldest first. A holder that has gone leaves nothing behind."""
        oldest = next(iter(clusters), None)
        if self.holder is not None and self.holder != oldest:
            self.server.wipe()
        self.holder = oldest

    def server_of(self, cluster):
        """The ApiServer if this cluster holds it, or else None."""
        return self.server if cluster == self.holder else None

    def reset(self):
        self.holder = None
        self.server.wipe()

    def close(self):
        self.server.close()
