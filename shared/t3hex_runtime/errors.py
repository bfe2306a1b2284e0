"""The errors that a service expects: a failed start, and a temporary outage of a dependency."""

from t3hex.refusals import Reason, Refusal


class StartError(Exception):
    """A problem that stops a start until an operator fixes it. The message names the cause and what to do."""


class Outage(Refusal):
    """A dependency did not answer. `cause` is for the log, not for the caller."""

    def __init__(self, dependency: str, cause: object) -> None:
        super().__init__(Reason.UNAVAILABLE, f"The server cannot reach {dependency} just now. Try again.")
        self.dependency = dependency
        self.cause = cause

    @property
    def trouble(self) -> str:
        """The sentence that `t3hex status` shows."""
        return f"It cannot reach {self.dependency}: {self.cause}"


class CallAgain(Refusal):
    """Ends a stream so that its caller shows that it is still there. It is not counted as a failure."""

    def __init__(self) -> None:
        super().__init__(Reason.UNAVAILABLE, "To go on waiting, send the same request again.")
