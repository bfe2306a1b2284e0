// The package's public names. Importing "t3hex/element" defines <t3hex-game>.

export type * from "./api.js";
export { Client, type ClientOptions } from "./client.js";
export { Refusal } from "./connect.js";
export { inPlay, sideOf } from "./sides.js";
export { Site, type SiteOptions } from "./site.js";
export { secondsLeft } from "./time.js";
