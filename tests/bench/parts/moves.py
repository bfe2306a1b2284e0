"""What a move costs, beside the floor and other servers, with 50 games at a time."""

from functools import partial

from t3hex.v1.game_pb2 import PlayAnswer
from t3hex_cli.load.pairs import Pair
from tests.bench.browsers import browser_pairs
from tests.bench.figures import interleaved
from tests.bench.references import peers
from tests.bench.references.floor import floor
from tests.bench.references.servers import stores
from tests.bench.rigs import rig

DIRECT, GATEWAY, FLOOR = "straight to game", "through the gateway", "the floor"
MEMORY, DURABLE = "hexgame-server in memory", "hexgame-server with Redis and PostgreSQL"


class PlainCallPair(Pair):
    """Watches on the two-way stream, but moves by the unary call."""

    def __init__(self, *players, **options):
        super().__init__(*players, **options)
        for player in players[:2]:
            player._command = partial(self._call, player)

    @staticmethod
    async def _call(player, request):
        return PlayAnswer(moved=await player._calls.unary(player._games.MakeMove, request.move))


async def run(figures, trial):
    games, rounds = (3, 1) if trial else (50, 5)
    peers.install()
    async with stores() as others, floor(others) as bare, rig() as ours:
        direct, gateway = [(ours.games[0],) * 2] * games, [(None, None)] * games
        measures = {
            FLOOR: partial(bare.moves, games, 160),
            DIRECT: await ours.mover(direct, 3),
            MEMORY: partial(peers.hexgame, others, games, 160),
            GATEWAY: await ours.mover(gateway, 3),
            DURABLE: partial(peers.hexgame, others, games, 20, durable=True),
            "boardgame.io in memory": partial(peers.boardgame, others, games, 80),
            "the unary call, straight to game": await ours.mover(direct, 1, PlainCallPair),
            "a browser's path": await ours.mover(gateway, 1, browser_pairs(ours.web_url)),
        }
        await measures[DIRECT]()  # To warm the caches, as each peer's script does.
        results = await interleaved(rounds, measures)
    for name, costs in results.items():
        figures.show(f"{name}: CPU", [cost.total for cost in costs], "µs")
        figures.shares([cost.cpu for cost in costs])
        figures.show("  moves a second", [cost.per_second for cost in costs])
        figures.show("  p50", [cost.p50_ms for cost in costs], "ms")
        figures.show("  p99", [cost.p99_ms for cost in costs], "ms")
    cpu = {name: [cost.total for cost in costs] for name, costs in results.items()}
    rates = {name: [cost.per_second for cost in costs] for name, costs in results.items()}
    figures.ratio("CPU, against hexgame-server in memory", cpu[DIRECT], cpu[MEMORY], at_most=3)
    figures.ratio("CPU, against the floor", cpu[DIRECT], cpu[FLOOR], at_most=2.5)
    figures.ratio("CPU through the gateway, against straight to game", cpu[GATEWAY], cpu[DIRECT], at_most=1.6)
    for name in (DIRECT, GATEWAY):
        figures.ratio(
            f"moves a second {name}, against durable hexgame-server", rates[name], rates[DURABLE], at_least=10
        )
