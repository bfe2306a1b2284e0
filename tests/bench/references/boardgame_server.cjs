// Hex on 8 × 8 for boardgame.io, in memory, with no undo history to copy and send.
const { Server } = require("boardgame.io/server");
const { INVALID_MOVE } = require("boardgame.io/core");

const SIZE = 8;
const STEPS = [[1, 0], [-1, 0], [0, 1], [0, -1], [1, -1], [-1, 1]];

// The second player's board is read with rows and columns exchanged, so that both join top and bottom.
function joins(cells, player) {
  const held = (row, column) => cells[player === "0" ? row * SIZE + column : column * SIZE + row] === player;
  const seen = new Set();
  const reaches = (row, column) => {
    if (row < 0 || column < 0 || column >= SIZE || seen.has(row * SIZE + column) || !held(row, column)) return false;
    seen.add(row * SIZE + column);
    return row === SIZE - 1 || STEPS.some(([down, across]) => reaches(row + down, column + across));
  };
  return Array.from({ length: SIZE }).some((_, column) => reaches(0, column));
}

const hex = {
  name: "hex",
  disableUndo: true,
  setup: () => ({ cells: ".".repeat(SIZE * SIZE), winner: null }),
  turn: { minMoves: 1, maxMoves: 1 },
  moves: {
    place({ G, playerID }, cell) {
      if (G.cells[cell] !== ".") return INVALID_MOVE;
      const cells = G.cells.slice(0, cell) + playerID + G.cells.slice(cell + 1);
      return { cells, winner: joins(cells, playerID) ? playerID : null };
    },
  },
  endIf: ({ G }) => (G.winner === null ? undefined : { winner: G.winner }),
};

const server = Server({ games: [hex], origins: [] });
server.app.listen(Number(process.argv[2]), "127.0.0.1");
