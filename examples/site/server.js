// A site with two users, who play Hex in its page.

import { randomUUID } from "node:crypto";
import { createServer } from "node:http";
import { text } from "node:stream/consumers";
import { Webhook, WebhookVerificationError } from "standardwebhooks";
import { Site } from "t3hex";
import { record, results } from "./results.js";

const { HEX_URL = "http://127.0.0.1:8733", HEX_SITE_KEY, HEX_WEBHOOK_SECRET, PORT = 3000 } = process.env;
const USERS = new Map([
  ["jose", "José"],
  ["wei", "李伟"],
]);

const site = new Site({ server: HEX_URL, key: HEX_SITE_KEY });
const webhook = new Webhook(HEX_WEBHOOK_SECRET);
let gameId = "";

const tokensOf = (user) => site.signInPlayer({ externalId: user, displayName: USERS.get(user) });

async function startGame() {
  const [first, second] = await Promise.all([...USERS.keys()].map(tokensOf));
  return site.createGame({
    requestId: `match-${randomUUID()}`,
    topBottomPlayerId: first.player.playerId,
    leftRightPlayerId: second.player.playerId,
    setup: { size: 6, bank: "600s" },
  });
}

const page = (user) => `<!doctype html>
<html lang="en">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>The games site</title>
<link rel="icon" href="data:,">
<style>
  body { max-width: 40rem; margin: auto; padding: 1rem; font-family: system-ui }
  t3hex-game { --t3hex-top-bottom: #b4451f; --t3hex-left-right: #1f5fb4 }
</style>
<script type="module" src="${HEX_URL}/sdk/element.js"></script>
<h1>The games site</h1>
<p>You are ${USERS.get(user) ?? "a visitor"}. Be ${[...USERS].map(([id, name]) => `<a href="/be/${id}">${name}</a>`).join(" or ")}.
<form method="post" action="/games"><p><button>Start a game</button></form>
<t3hex-game game-id="${gameId}" ${user ? 'tokens-url="/hex-tokens"' : ""}></t3hex-game>
<p>Results recorded: ${Object.keys(results).length}.`;

async function answer(request) {
  // This stands in for the site's own sign-in, which would check a password.
  const user = [...USERS.keys()].find((id) => request.headers.cookie?.split("; ").includes(`user=${id}`));
  const route = `${request.method} ${request.url}`;
  if (route === "GET /") return [200, { "content-type": "text/html; charset=utf-8" }, page(user)];
  if (/^GET \/be\/\w+$/.test(route))
    return [303, { location: "/", "set-cookie": `user=${request.url.slice(4)}; Path=/` }];
  if (route === "POST /hex-tokens")
    return user ? [200, { "content-type": "application/json" }, JSON.stringify(await tokensOf(user))] : [401];
  if (route === "POST /games") {
    ({ gameId } = await startGame());
    return [303, { location: "/" }];
  }
  if (route === "POST /hex-results") {
    record(request.headers["webhook-id"], webhook.verify(await text(request), request.headers).data.game);
    return [204];
  }
  return [404];
}

createServer(async (request, response) => {
  const [status, headers, body] = await answer(request).catch((error) => {
    console.error(error);
    return [error instanceof WebhookVerificationError || error.reason === "BANNED" ? 403 : 500];
  });
  response.writeHead(status, headers).end(body);
}).listen(PORT, "127.0.0.1", () => console.log(`Open http://127.0.0.1:${PORT}`));
