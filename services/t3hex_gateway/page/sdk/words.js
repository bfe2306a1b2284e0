/* Generated from clients/typescript by 'make sdk'. Do not edit. */
// How a game's state is put into words.
import { TOP_BOTTOM, asSide, of, otherSide } from "./sides.js";
import { milliseconds } from "./time.js";
/** In place of the server's sentences that name an id, which is of use only to a program. */
const REFUSALS = {
    BAD_ID: "This address is mistyped, or a part of it is missing.",
    GAME_NOT_FOUND: "There is no game at this address.",
    TOURNAMENT_NOT_FOUND: "There is no tournament at this address.",
    PLAYER_NOT_FOUND: "There is no such player.",
    ALREADY_MATCHED: "It was too late to cancel: your game has begun.",
};
export const sentences = (...all) => all.filter(Boolean).join(" ");
export const edgesOf = (side) => (side === TOP_BOTTOM ? "top and bottom" : "left and right");
export function howItEnded(game, nameOf) {
    const side = asSide(game.outcome?.endedBy);
    if (!side)
        return "An operator stopped the game.";
    const who = nameOf(side);
    const won = game.status === "GAME_STATUS_FINISHED";
    if (game.outcome?.reason === "END_REASON_CHAIN")
        return `${who} joined ${edgesOf(side)}.`;
    if (game.outcome?.reason === "END_REASON_TIME") {
        const { bankLeft } = of(game, side);
        if (bankLeft && !milliseconds(bankLeft))
            return `${who} ran out of time.`;
        return `${who} went over the limit of ${milliseconds(game.moveLimit) / 1000} seconds for one move.`;
    }
    return won ? `${who} resigned.` : `${who} left before moving.`;
}
/** Explains the last move if it was a swap, which looks as if a piece had been stolen. */
export function howItWasSwapped(game, nameOf, you) {
    const mover = asSide(game.toMove);
    if (!mover || game.moves.at(-1) !== "swap" || otherSide(mover) === you)
        return "";
    const piece = `${mover === you ? "your" : "the first"} piece on ${game.moves.at(-2)}`;
    return `${nameOf(otherSide(mover))} used the swap rule: ${piece} has become theirs, on ${game.lastCell}.`;
}
export function refusalInWords({ reason, message, metadata: { game_id: gameId } }) {
    const text = message.replace(/\b(game|player|account) [a-z2-7]{16}\b/gi, (_, thing, place) => `${place ? "that" : "That"} ${thing.toLowerCase()}`);
    return REFUSALS[reason] ?? (gameId ? text.replace(`, ${gameId}`, "").replace(gameId, "that game") : text);
}
