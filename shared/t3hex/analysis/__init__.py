"""What Zen says of a position or a game, as plain values. The thinking is in `t3hex_zen`."""

from t3hex.analysis.outlooks import Analysis, Outlook
from t3hex.analysis.reviews import Judgement, Loss, LossCause, Review, ReviewedMove

__all__ = ["Analysis", "Judgement", "Loss", "LossCause", "Outlook", "Review", "ReviewedMove"]
