// Plays boardgame_server.cjs at random, one socket for each player. The server makes a match when it is first joined.
const { once } = require("node:events");
const { io } = require("socket.io-client");

const [port, count, moves] = process.argv.slice(2).map(Number);
const next = (socket, name) => new Promise((resolve) => socket.once(name, (_, content) => resolve(content)));
const connect = () => io(`http://127.0.0.1:${port}/hex`, { transports: ["websocket"], forceNew: true });

async function play(sockets, latencies) {
  for (let left = moves; left > 0; ) {
    const match = crypto.randomUUID();
    let state;
    for (const [player, socket] of sockets.entries()) {
      socket.emit("sync", match, String(player), undefined, 2);
      ({ state } = await next(socket, "sync"));
    }
    for (; left > 0 && !state.ctx.gameover; left--) {
      const playerID = state.ctx.currentPlayer;
      const empty = [...state.G.cells].flatMap((owner, cell) => (owner === "." ? [cell] : []));
      const payload = { type: "place", args: [empty[Math.floor(Math.random() * empty.length)]], playerID };
      const updates = sockets.map((socket) => next(socket, "update"));
      const sent = performance.now();
      sockets[playerID].emit("update", { type: "MAKE_MOVE", payload }, state._stateID, match, playerID);
      await updates[1 - playerID];
      latencies.push((performance.now() - sent) / 1000);
      state = await updates[playerID];
    }
  }
}

async function main() {
  const games = Array.from({ length: count }, () => [connect(), connect()]);
  const latencies = [];
  await Promise.all(games.map((sockets) => play(sockets, [])));
  console.log();
  await once(process.stdin, "data");
  await Promise.all(games.map((sockets) => play(sockets, latencies)));
  console.log(JSON.stringify(latencies));
}

main();
