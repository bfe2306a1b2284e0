"""The async client. It signs in, refreshes its tokens, retries safely and resumes its watches by itself."""

from t3hex.client.client import Client
from t3hex.client.games import Game
from t3hex.client.operator import Operator

__all__ = ["Client", "Game", "Operator"]
