"""On the bot's PYTHONPATH, this lets Zen choose one move for each byte in the file that ZEN_PERMITS names."""

import os
import sys
import time
from itertools import count
from pathlib import Path

if sys.orig_argv[-2:] == ["serve", "bot"]:
    from t3hex_bot import thinker

    permits, used, choose_move = Path(os.environ["ZEN_PERMITS"]), count(), thinker.choose_move

    def choose_when_permitted(*arguments, **options):
        number = next(used)
        while permits.stat().st_size <= number:
            time.sleep(0.01)
        return choose_move(*arguments, **options)

    thinker.choose_move = choose_when_permitted
