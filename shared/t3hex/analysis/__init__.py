"""The results of Zen's analyses and reviews, as plain values. `t3hex_zen` computes them."""

from t3hex.analysis.outlooks import Analysis, Outlook
from t3hex.analysis.reviews import Judgement, Loss, LossCause, Review, ReviewedMove

__all__ = ["Analysis", "Judgement", "Loss", "LossCause", "Outlook", "Review", "ReviewedMove"]
