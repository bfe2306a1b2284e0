"""The errors that a service expects: one that stops a start, and one that passes."""

from t3hex.refusals import Reason, Refusal


class StartError(Exception):
    """Something that an operator must put right. The message names the cause and what to do."""


class Outage(Refusal):
    """Something that this service depends on did not answer. `cause` is for the log, not for the caller."""

    def __init__(self, dependency: str, cause: object) -> None:
        super().__init__(Reason.UNAVAILABLE, f"The server cannot reach {dependency} just now. Try again.")
        self.dependency = dependency
        self.cause = cause

    @property
    def trouble(self) -> str:
        """As an operator is told of it."""
        return f"It cannot reach {self.dependency}: {self.cause}"
