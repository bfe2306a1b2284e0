"""What a challenger is told when they are declined."""

from t3hex.refusals import Reason, Refusal
from t3hex.v1 import matchmaker_pb2 as pb

SENTENCES: dict[int, str] = {
    pb.DECLINE_REASON_UNSPECIFIED: "Your challenge was declined.",
    pb.DECLINE_REASON_BUSY: "Your opponent is busy with another game. Try again later.",
    pb.DECLINE_REASON_SETUP: "Your opponent does not play that board with those clocks.",
    pb.DECLINE_REASON_GUEST: "Your opponent plays only registered players.",
    pb.DECLINE_REASON_PLAYER: "Your opponent plays only certain players.",
    pb.DECLINE_REASON_OFFLINE: "That bot is offline.",
    pb.DECLINE_REASON_OUT_OF_ORDER: "That bot's engine is out of order.",
}


def declined(reason: int, sentence: str = "") -> Refusal:
    details = {"decline_reason": pb.DeclineReason.Name(pb.DeclineReason.ValueType(reason))}
    return Refusal(Reason.CHALLENGE_DECLINED, sentence or SENTENCES[reason], details)
