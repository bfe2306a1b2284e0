/* Generated from clients/typescript by 'make sdk'. Do not edit. */
import type * as Api from "./api.js";
import { Refusal } from "./connect.js";
import { Value } from "./value.js";
export declare class Session {
    #private;
    readonly me: Value<Api.Player | null>;
    readonly ended: Value<Refusal | null>;
    /** `signIn` is called when there is no sign-in, or it has ended. */
    constructor(server: string, storageKey: string | undefined, signIn: () => Promise<Api.Tokens>);
    /** A token that is merely due is renewed in the background, so that no move waits for the account service. */
    accessToken(): Promise<string>;
    /** Takes note of a token that the server has refused. */
    distrust(token: string): void;
    keep(tokens: Api.Tokens, requestId?: string): string;
    /** Shows a new name without waiting for the next refresh. */
    rename(player: Api.Player): void;
    signOut(): Promise<void>;
}
