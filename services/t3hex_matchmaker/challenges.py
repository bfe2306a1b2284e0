"""What has become of a challenge, and who may accept it."""

from typing import NamedTuple

from t3hex.refusals import Reason, Refusal
from t3hex.v1 import matchmaker_pb2 as pb
from t3hex_matchmaker.seeks import Seek

_WHY_CLOSED = {
    pb.CHALLENGE_STATE_AWAY: "Whoever made that challenge is away. Try again when they are back.",
    pb.CHALLENGE_STATE_USED: "Someone else has accepted that challenge.",
    pb.CHALLENGE_STATE_WITHDRAWN: "That challenge was withdrawn.",
    pb.CHALLENGE_STATE_DECLINED: "That challenge was declined.",
    pb.CHALLENGE_STATE_UNKNOWN: "No challenge has that code. It may be mistyped, or over a day old.",
}


class Challenge(NamedTuple):
    """What a code leads to. An unknown code has no seek."""

    seek: Seek | None = None
    leased: bool = False

    @property
    def state(self) -> pb.ChallengeState.ValueType:
        if self.seek is None:
            return pb.CHALLENGE_STATE_UNKNOWN
        if self.seek.state == "waiting":
            return pb.CHALLENGE_STATE_OPEN if self.leased else pb.CHALLENGE_STATE_AWAY
        if self.seek.state == "declined":
            return pb.CHALLENGE_STATE_DECLINED
        return pb.CHALLENGE_STATE_USED if self.seek.state == "matched" else pb.CHALLENGE_STATE_WITHDRAWN

    def as_seen_by(self, player_id: str) -> "Challenge":
        """One that names its opponent is unknown to everyone but its two players."""
        hidden = (
            self.seek
            and self.seek.invitee_id
            and player_id not in (self.seek.player_id, self.seek.invitee_id)
        )
        return Challenge() if hidden else self

    def is_open_to(self, player_id: str) -> bool:
        """It stays open to the player who has accepted it, so that they can retry."""
        return self.seek is not None and (self.leased or self.seek.opponent_id == player_id)

    def require_open_to(self, player_id: str) -> Seek:
        if self.seek is None or not self.is_open_to(player_id):
            raise Refusal(Reason.CHALLENGE_NOT_FOUND, _WHY_CLOSED[self.state])
        return self.seek
