"""What a move costs, beside the floor and other servers, with 50 games at a time."""

from functools import partial

from t3hex.v1.game_pb2 import PlayAnswer
from t3hex_cli.load.pairs import GrpcPair
from tests.bench.figures import interleaved
from tests.bench.references import peers
from tests.bench.references.floor import floor
from tests.bench.references.servers import stores
from tests.bench.rigs import WEB, rig

PAGE, GATEWAY, DIRECT = "as the page plays", "by gRPC through the gateway", "by gRPC straight to game"
TARGETS = {PAGE: 2.5, GATEWAY: 4.5, DIRECT: 4}
MEMORY, DURABLE = "hexgame-server in memory", "hexgame-server with Redis and PostgreSQL"


class PlainCallPair(GrpcPair):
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
            "the floor": partial(bare.moves, games, 160),
            DIRECT: await ours.mover(direct, 3),
            MEMORY: partial(peers.hexgame, others, games, 160),
            PAGE: await ours.mover([(WEB, WEB)] * games, 3),
            GATEWAY: await ours.mover(gateway, 3),
            DURABLE: partial(peers.hexgame, others, games, 20, durable=True),
            "boardgame.io in memory": partial(peers.boardgame, others, games, 80),
            "the unary call, through the gateway": await ours.mover(gateway, 1, PlainCallPair),
        }
        for name in TARGETS:
            await measures[name]()  # To warm the caches, as each peer's script does.
        results = await interleaved(rounds, measures)
    for name, costs in results.items():
        figures.show(f"{name}: CPU", [cost.total for cost in costs], "µs")
        figures.shares([cost.cpu for cost in costs])
        figures.show("  moves a second", [cost.per_second for cost in costs])
        figures.show("  p50", [cost.p50_ms for cost in costs], "ms")
        figures.show("  p99", [cost.p99_ms for cost in costs], "ms")
    cpu = {name: [cost.total for cost in costs] for name, costs in results.items()}
    rates = {name: [cost.per_second for cost in costs] for name, costs in results.items()}
    for name, target in TARGETS.items():
        figures.ratio(f"CPU {name}, against hexgame-server in memory", cpu[name], cpu[MEMORY], at_most=target)
    for name in TARGETS:
        figures.ratio(
            f"moves a second {name}, against durable hexgame-server", rates[name], rates[DURABLE], at_least=10
        )
