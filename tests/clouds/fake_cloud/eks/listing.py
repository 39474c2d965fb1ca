import base64

from .errors import Violation

PREFIX = "after:"


def page(account, given, member, names):
    """A token holds the last name given, so that a deletion between two pages hides nothing."""
    after = read_token(given["nextToken"]) if "nextToken" in given else ""
    size = min(given.get("maxResults", 100), account.frame.settings["maxPerPage"])
    rest = sorted(name for name in names if name > after)
    reply = {member: rest[:size]}
    if len(rest) > size:
        reply["nextToken"] = base64.b64encode((PREFIX + rest[size - 1]).encode()).decode()
    return reply


def read_token(token):
    try:
        text = base64.b64decode(token, validate=True).decode()
    except ValueError:
        text = ""
    if not text.startswith(PREFIX):
        raise Violation("nextToken is not one that was given out")
    return text.removeprefix(PREFIX)
