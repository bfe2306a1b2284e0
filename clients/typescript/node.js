// The package's entry in Node, which before version 22 has no WebSocket.

import { WebSocket } from "ws";
import { platform } from "./dist/socket.js";

platform.WebSocket ??= WebSocket;

export * from "./dist/index.js";
