/* Generated from clients/typescript by 'make sdk'. Do not edit. */
import type * as Api from "./api.js";
import type { Client } from "./client.js";
export declare function tournamentGames(client: Client, tournamentId: string, signal: AbortSignal): AsyncGenerator<Api.Game, void, unknown>;
