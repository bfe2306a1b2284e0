// Checks a finished game's export against what the page shows: its hash chain, its seal, and its place in the ledger.

import { SIDES } from "../../sdk/sides.js";
import { Message, fromBase64, fromText, joined, sha256, signed, toHex } from "./bytes.js";

/** @import { Bytes } from "./bytes.js" */
/** @typedef {{proof: string[], entry: string, index: number, checkpoint: string}} Proof */

// The field numbers and values of events.proto.
const [GAME_ID, NUMBER, STARTED, MOVED, ENDED] = [1, 2, 4, 5, 6];
const REASONS = ["", "END_REASON_CHAIN", "END_REASON_RESIGN", "END_REASON_TIME", "END_REASON_OPERATOR"];

/**
 * Resolves to what is wrong, to "" if nothing is, or to null if the game is not yet in the ledger.
 * @param {Api.Game} game @param {string} exported @param {Bytes[]} keys
 */
export async function fault(game, exported, keys) {
  const lines = exported
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
  const entries = lines.filter((line) => line.bytes);
  let head = new Uint8Array(32);
  for (const { bytes, hash } of entries)
    if (toHex((head = await sha256(head, fromBase64(bytes)))) !== hash) return "its hash chain is broken";
  const events = entries.map(({ bytes }) => new Message(fromBase64(bytes)));
  if (!isShown(game, events)) return "its log is not the game that is shown";
  const seal = fromBase64(entries.at(-1).signature ?? "");
  if (!(await anySigned(keys, [seal], joined(fromText("t3hex log seal v1\n"), head)))) return "its seal is false";

  /** @type {Proof | undefined} */
  const proof = lines.find((line) => line.proof);
  if (!proof) return null;
  const [kind, gameId, , hash] = proof.entry.split(" ");
  if (kind !== "seal" || gameId !== game.gameId || hash !== toHex(head)) return "the ledger has another end of it";
  const [text, signatureLines] = proof.checkpoint.split(/(?<=\n)\n/);
  const [, size, root] = text.split("\n");
  const signatures = signatureLines
    .trim()
    .split("\n")
    .map((line) => fromBase64(line.split(" ")[2]).slice(4));
  if (!(await anySigned(keys, signatures, fromText(text)))) return "the ledger's signature is false";
  return (await provenRoot(proof, Number(size))) === toHex(fromBase64(root)) ? "" : "its proof is false";
}

/** @param {Api.Game} game @param {Message[]} events */
function isShown(game, events) {
  const [start, outcome] = [events[0].message(STARTED), events[events.length - 1].message(ENDED).message(1)];
  const moves = events.filter((event) => event.has(MOVED)).map((event) => event.message(MOVED).text(2));
  const pairs = [
    [start.text(2), game.variant],
    [start.number(3), game.size],
    [start.text(4), game.topBottom.playerId],
    [start.text(5), game.leftRight.playerId],
    [Boolean(start.number(8)), game.rated],
    [moves.join(), game.moves.join()],
    [SIDES[outcome.number(1) - 1] ?? "SIDE_UNSPECIFIED", game.outcome?.winner],
    [REASONS[outcome.number(2)], game.outcome?.reason],
  ];
  const inOrder = events.every((event, at) => event.text(GAME_ID) === game.gameId && event.number(NUMBER) === at + 1);
  return inOrder && pairs.every(([logged, shown]) => logged === shown);
}

/** @param {Bytes[]} keys @param {Bytes[]} signatures @param {Bytes} message */
async function anySigned(keys, signatures, message) {
  for (const key of keys) for (const signature of signatures) if (await signed(key, signature, message)) return true;
  return false;
}

/** @param {Proof} proof @param {number} size */
async function provenRoot({ entry, index, proof }, size) {
  const siblings = proof.map(fromBase64);
  let hash = await sha256([0], fromText(entry));
  for (let [at, last] = [index, size - 1]; last > 0; [at, last] = [Math.floor(at / 2), Math.floor(last / 2)]) {
    if (at % 2) hash = await sha256([1], siblings.shift() ?? [], hash);
    else if (at < last) hash = await sha256([1], hash, siblings.shift() ?? []);
  }
  return index >= 0 && index < size && !siblings.length ? toHex(hash) : "";
}
