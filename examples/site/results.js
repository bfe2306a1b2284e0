// The site's record of results. A real site would use its database, with the webhook's id as a unique key.

import { existsSync, readFileSync, renameSync, writeFileSync } from "node:fs";

const FILE = process.env.RESULTS_FILE ?? "results.json";

export const results = existsSync(FILE) ? JSON.parse(readFileSync(FILE, "utf8")) : {};

/** A webhook can come twice, if the answer to it is lost. */
export function record(id, game) {
  if (results[id]) return;
  const winner = { SIDE_TOP_BOTTOM: game.topBottom, SIDE_LEFT_RIGHT: game.leftRight }[game.outcome?.winner];
  const result = { match: game.site.requestId, winner: winner?.playerId ?? null, voided: Boolean(game.voidRuling) };
  writeFileSync(`${FILE}.new`, JSON.stringify({ ...results, [id]: result }), { flush: true });
  renameSync(`${FILE}.new`, FILE);
  results[id] = result;
}
