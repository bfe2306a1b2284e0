// Seeks a rated game as a guest and plays it at random, losing the connection once on the way.

import { randomInt, randomUUID } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import { Connection, reasonOf } from "./connection.js";
import { Side } from "./generated/t3hex/v1/events_pb.js";
import { GameService, GameStatus } from "./generated/t3hex/v1/game_pb.js";
import { MatchmakerService } from "./generated/t3hex/v1/matchmaker_pb.js";
import { RatingService } from "./generated/t3hex/v1/rating_pb.js";

const DROP_AT_PLY = 5;
const SOON = { timeoutMs: 10_000 };

const connection = new Connection(process.env.T3HEX_SERVER ?? "127.0.0.1:7733");
const games = connection.client(GameService);

function seek(setup) {
  const request = { requestId: randomUUID(), setups: [setup] };
  return connection.retry(async (working) => {
    for await (const { status } of connection.client(MatchmakerService).seek(request)) {
      if (status.state.case === "matched") return status.state.value;
      console.log("waiting for an opponent");
      working();
    }
  });
}

async function move({ gameId, nextPly, legalMoves }) {
  const request = { gameId, ply: nextPly, move: legalMoves[randomInt(legalMoves.length)] };
  try {
    await connection.retry(() => games.makeMove(request, SOON));
  } catch (error) {
    // The watch will bring whatever overtook this move.
    if (!["GAME_OVER", "STALE_PLY"].includes(reasonOf(error))) throw error;
  }
}

function play(gameId, side) {
  let seen = 0;
  let answered = 0;
  let dropped = false;
  return connection.retry(async () => {
    console.log(`watching from event ${seen + 1}`);
    for await (const { update } of games.watchGame({ gameId, fromEventNumber: seen + 1 })) {
      const { game, events } = update;
      seen = game.eventNumber;
      for (const { number, kind } of events) {
        if (kind.case === "moved") console.log(`event ${number}: ${kind.value.move}`);
      }
      if (game.status !== GameStatus.PLAYING) return game;
      if (game.toMove === side && game.nextPly > answered) {
        answered = game.nextPly;
        await move(game);
      }
      if (game.nextPly >= DROP_AT_PLY && !dropped) {
        dropped = true;
        connection.drop();
      }
    }
  });
}

/** A rating moves a moment after its game ends. */
async function ratingChange(gameId, playerId) {
  const ratings = connection.client(RatingService);
  for (;;) {
    const { changes } = await connection.retry(() => ratings.getGameRatings({ gameId }, SOON));
    if (changes.length > 0) return changes.find((change) => change.playerId === playerId);
    await sleep(100);
  }
}

const { playerId } = await connection.signInAsGuest();
const { gameId, topBottom } = await seek({ size: 6, bank: { seconds: 600n } });
const side = topBottom.playerId === playerId ? Side.TOP_BOTTOM : Side.LEFT_RIGHT;
console.log(`game ${gameId}, as ${Side[side]}`);

const { status, outcome } = await play(gameId, side);
if (status === GameStatus.ABORTED) {
  console.log("aborted");
} else {
  const { rating } = await ratingChange(gameId, playerId);
  console.log(`${outcome.winner === side ? "won" : "lost"}: rated ${rating}`);
}
connection.drop();
