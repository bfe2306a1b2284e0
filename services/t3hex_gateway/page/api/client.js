// The page's one client. Every tab shares its sign-in, and with none the first call makes a guest.

import { Client } from "../sdk/client.js";
import { Outbox } from "../sdk/outbox.js";

export const client = new Client({ server: location.origin, storageKey: "sign-in", patienceMs: Infinity });
export const { me } = client;
export const outbox = new Outbox(client);
