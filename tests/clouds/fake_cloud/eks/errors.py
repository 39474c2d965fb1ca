class Refusal(Exception):
    """An error reply. Its status follows from the code, by the vendor's model."""

    def __init__(self, code, message, **members):
        super().__init__(message)
        self.code, self.message, self.members = code, message, members


class Violation(Refusal):
    """A request that is wrong whatever the account holds, so that the client is at fault."""

    def __init__(self, message, code="InvalidParameterException"):
        super().__init__(code, message)


def invalid(message):
    return Refusal("InvalidParameterException", message)
