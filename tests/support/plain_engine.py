"""A GTP engine that takes the first empty cell. Its argument names a way to misbehave at `genmove`.

Like MoHex, it leaves the stone where it is when it swaps, and takes no board over 13 × 13.
"""

import sys
import threading
from pathlib import Path

habit = sys.argv[1] if sys.argv[1:] else "plain"
size, taken, may_swap, log = 0, [], False, None
print("A banner that is no part of GTP", flush=True)
for line in sys.stdin:
    name, *arguments = line.split()
    response = "="
    if log:
        with log.open("a") as file:
            file.write(line)
    if name == "name":
        response = f"= {habit}"
    elif name == "known_command":
        response = "= true"
    elif name == "boardsize" and int(arguments[0]) > 13:
        response = "? unacceptable size"
    elif name == "boardsize":
        size = int(arguments[0])
    elif name == "time_left":
        response = "=" if len(arguments) == 2 else "? too many arguments"
    elif name == "log-to":
        log = Path(arguments[0])
    elif name == "become-as-in":
        habit = Path(arguments[0]).read_text()
    elif name == "param_game":
        may_swap = arguments == ["allow_swap", "1"]
    elif name == "become":
        habit = arguments[0]
    elif name == "clear_board":
        taken = []
    elif name == "play":
        taken.append(arguments[1])
    elif name == "genmove":
        if habit == "crash":
            sys.exit("out of cheese")
        if habit == "hang" or (habit == "hang-as-white" and arguments == ["white"]):
            threading.Event().wait()
        cells = [f"{column}{row + 1}" for row in range(size) for column in "abcdefghijklm"[:size]]
        move = next(cell for cell in cells if cell not in taken)
        if habit == "cheat" or (may_swap and len(taken) == 1 and arguments == ["white"]):
            move = "swap-pieces"
        move = {"resign": "resign", "occupied": [*taken, move][0], "babble": "hello"}.get(habit, move)
        taken.append(move)
        response = "? no idea" if habit == "refuse" else f"= {move}"
    elif name not in ("time_settings", "think", "quit"):
        response = "? unknown command"
    print(response, end="\r\n\r\n", flush=True)
    if name == "quit":
        break
