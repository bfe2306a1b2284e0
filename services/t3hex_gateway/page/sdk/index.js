/* Generated from clients/typescript by 'make sdk'. Do not edit. */
// The package's public names. Importing "t3hex/element" defines <t3hex-game>.
export { Client } from "./client.js";
export { Refusal } from "./connect.js";
export { inPlay, sideOf } from "./sides.js";
export { Site } from "./site.js";
export { secondsLeft } from "./time.js";
