/* Generated from clients/typescript by 'make sdk'. Do not edit. */
import { Client } from "../client.js";
import { Outbox } from "../outbox.js";
export declare function outboxOf(client: Client): Outbox;
/** With no `server`, it is the one that served this module. With no `tokensUrl`, the viewer is a guest. */
export declare function sharedClient(server: string | null, tokensUrl: string | null, until: AbortSignal): Client;
