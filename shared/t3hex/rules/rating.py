"""The rating formula."""

START = 1000
WIN = 6
LOSS = -3


def rating(wins: int, losses: int) -> int:
    return START + WIN * wins + LOSS * losses
