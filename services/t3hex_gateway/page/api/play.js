// Commands on this tab's one socket. The first opens it, and each is sent again until it is answered.

import { onWaking, whileInView } from "./pauses.js";
import { Retries, willPass } from "./retries.js";
import { accessToken, me } from "./session.js";
import { Socket } from "./socket.js";
import { readServerClock } from "./time.js";

/** @import { Command } from "./socket.js" */

/**
 * @typedef {object} Topics What `current` holds for each topic of a subscription.
 * @property {Api.ListPoolsResponse} pools
 * @property {Api.ListLiveGamesResponse} liveGames
 * @property {Api.GetChallengeResponse} challengeCode
 * @property {Api.GetGameRatingsResponse} ratingsGameId
 */

const reconnections = new Retries();
/** The latest socket, which may be opening or may have ended. @type {Socket | undefined} */
let latest;
/** Resolves once a socket is open. Null while none is wanted. @type {Promise<Socket> | null} */
let connection = null;

me.onChange((now, before) => (now?.playerId === before?.playerId ? renewToken() : latest?.close()));
onWaking(() => connection && readServerClock());

/**
 * Yields the command's answers, those that came together in one list. After a lost socket or a refusal that
 * will pass, `command` is called again for what to send.
 * @param {() => Command} command @param {AbortSignal} signal
 */
export async function* answersTo(command, signal) {
  const retries = new Retries();
  try {
    for (let refused = false; ;) {
      signal.throwIfAborted();
      const socket = await (connection ??= connect());
      let token = socket.token;
      try {
        if (refused) socket.useToken((token = await accessToken()));
        for await (const answers of socket.exchange(command(), signal)) {
          retries.end();
          yield answers;
        }
        return;
      } catch (error) {
        if (error === socket.ended.now && willPass(error)) continue; // `connect` does the pausing.
        await retries.after(error, token, signal);
        refused = true;
      }
    }
  } finally {
    retries.end();
  }
}

/** A move or a resignation, which has one answer. @param {Command} command @param {AbortSignal} signal */
export async function ask(command, signal) {
  for await (const [answer] of answersTo(() => command, signal)) return answer;
}

/** Yields the newest answer after each change. A hidden tab stops asking. @param {Command} command @param {AbortSignal} signal */
export async function* changes(command, signal) {
  for await (const answers of whileInView((inView) => answersTo(() => command, inView), signal))
    yield answers[answers.length - 1];
}

/**
 * Yields what the topic's plain call would answer, now and after each change.
 * @template {keyof Topics} T
 * @param {T} topic @param {Partial<Api.Subscribe[T]>} subject @param {AbortSignal} signal
 */
export async function* subscribe(topic, subject, signal) {
  for await (const { current } of changes({ subscribe: { [topic]: subject } }, signal))
    yield /** @type {Topics[T]} */ (current);
}

/** @param {unknown} [failure] Why the last socket ended. @returns {Promise<Socket>} */
async function connect(failure) {
  for (;;) {
    try {
      if (failure) await reconnections.after(failure, latest?.token ?? "");
    } catch (error) {
      stopConnecting();
      throw error;
    }
    try {
      const socket = (latest = new Socket(await accessToken()));
      await socket.opened;
      keepOpen(socket);
      return socket;
    } catch (error) {
      failure = error;
    }
  }
}

/** @param {Socket} socket */
function keepOpen(socket) {
  readServerClock();
  socket.heard.onChange(() => {
    reconnections.end();
    renewToken();
  });
  // A socket that nothing uses is not replaced, or signing out would make a guest.
  socket.ended.onChange((why) => (socket.inUse && willPass(why) ? (connection = connect(why)) : stopConnecting()));
}

function stopConnecting() {
  connection = null;
  reconnections.end();
}

/** Refreshes the token if it is due, and gives the socket the newest. No command waits for this. */
async function renewToken() {
  const socket = latest;
  if (!socket || socket.ended.now) return;
  socket.useToken(await accessToken().catch(() => socket.token)); // The next heartbeat tries again.
}
