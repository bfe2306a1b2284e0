/* Generated from clients/typescript by 'make sdk'. Do not edit. */
/** A message as it may be sent, with any field left out. */
export type Request<T> = T extends (infer E)[] ? Request<E>[] : T extends object ? {
    [K in keyof T]?: Request<T[K]>;
} : T;
/** What anyone may know of a player. */
export interface Player {
    /** The id that logs and ratings use. It never changes. */
    playerId: string;
    /** The name to show. A bot account's begins with "[BOT] ", which nobody can choose. Calls that take a name ignore it. */
    displayName: string;
    /** Whether its refresh token is the only way into the account. */
    guest: boolean;
    /** Whether it is a bot account, for which a program plays. This never changes, and its games are unrated. Zen is not one. */
    bot: boolean;
}
/** A sign-in. */
export interface Tokens {
    /** Who is signed in. */
    player: Player;
    /** Send this as `authorization: Bearer ...`. */
    accessToken: string;
    /** How long the access token lasts from now. */
    accessTokenLifetime: string;
    /** For `RefreshTokens` and `SignOut`. It is a guest's only way back to their account. */
    refreshToken: string;
}
/** Asks for a guest account. */
export interface SignInAsGuestRequest {
    /** A retry with the same id within five minutes gets the same account. */
    requestId: string;
}
/** The guest is signed in. */
export interface SignInAsGuestResponse {
    /** The sign-in. */
    tokens: Tokens;
}
/** Asks for a named account. */
export interface RegisterRequest {
    /** A retry with the same id within five minutes gets the same sign-in. */
    requestId: string;
    /** 2 to 30 letters of one script, digits, spaces and . _ - '. It must not look like another. */
    name: string;
    /** 8 to 256 characters. */
    password: string;
    /** Makes a bot account. That is always a new account, so a calling guest stays as they are. */
    bot: boolean;
}
/** The account is registered and signed in. */
export interface RegisterResponse {
    /** The sign-in. */
    tokens: Tokens;
    /** For `RecoverAccount`. Have the player keep it, since it cannot be shown again. */
    recoveryCode: string;
}
/** A name and password. */
export interface SignInRequest {
    /** A retry with the same id within five minutes gets the same sign-in. */
    requestId: string;
    /** The name, in any letter case. */
    name: string;
    /** The password. */
    password: string;
}
/** The player is signed in. */
export interface SignInResponse {
    /** The sign-in. */
    tokens: Tokens;
}
/** An identity from elsewhere. */
export interface SignInWithOpenIdRequest {
    /** A retry with the same id within five minutes gets the same sign-in. */
    requestId: string;
    /** The ID token. Empty if there is a `code`. */
    idToken: string;
    /** An authorization code for the `client_id` in `GetSignInOptions`, which the server redeems. */
    code: string;
    /** The code's PKCE verifier. */
    codeVerifier: string;
    /** The address that the code was sent to. */
    redirectUri: string;
}
/** The player is signed in. */
export interface SignInWithOpenIdResponse {
    /** The sign-in. */
    tokens: Tokens;
}
/** An old password and a new one. */
export interface ChangePasswordRequest {
    /** A retry with the same id within five minutes gets the same sign-in. */
    requestId: string;
    /** The name, in any letter case. */
    name: string;
    /** The password until now. */
    password: string;
    /** 8 to 256 characters. */
    newPassword: string;
}
/** The password is changed. */
export interface ChangePasswordResponse {
    /** The only sign-in that the account now has. */
    tokens: Tokens;
    /** It replaces the one before. */
    recoveryCode: string;
}
/** Asks for new tokens. */
export interface RefreshTokensRequest {
    /** A retry with the same id gets the same new refresh token, until that one is used. */
    requestId: string;
    /** The latest refresh token. */
    refreshToken: string;
}
/** New tokens. */
export interface RefreshTokensResponse {
    /** The sign-in. */
    tokens: Tokens;
}
/** Names a sign-in. */
export interface SignOutRequest {
    /** The latest refresh token. */
    refreshToken: string;
}
/** The sign-in is over, or already was. */
export interface SignOutResponse {
}
/** Names a player. */
export interface GetPlayerRequest {
    /** The player's id. */
    playerId?: string;
    /** A registered player's name, in any letter case. */
    name?: string;
}
/** The player. */
export interface GetPlayerResponse {
    /** The player. */
    player: Player;
}
/** Names some players. */
export interface BatchGetPlayersRequest {
    /** Up to 500 ids. Zen's are allowed. */
    playerIds: string[];
}
/** The players. */
export interface BatchGetPlayersResponse {
    /** In the order asked for. An id with no account is left out, as a log can outlive an account. */
    players: Player[];
}
/** Asks how one may sign in. */
export interface GetSignInOptionsRequest {
}
/** The ways to sign in, beside a name and password that one already has. */
export interface GetSignInOptionsResponse {
    /** Whether `SignInAsGuest` is open. */
    guests: boolean;
    /** Whether `Register` is open. */
    registration: boolean;
    /** Unset if the server trusts no issuer. */
    openId?: OpenIdIssuer;
}
/** Where the authorization code flow begins. */
export interface OpenIdIssuer {
    /** The issuer's address. */
    issuer: string;
    /** This server's id there. */
    clientId: string;
    /** Empty while the issuer cannot be reached. */
    authorizationEndpoint: string;
}
/** A recovery code and a new password. */
export interface RecoverAccountRequest {
    /** A retry with the same id within five minutes gets the same sign-in. */
    requestId: string;
    /** The name, in any letter case. */
    name: string;
    /** Letter case, spaces and hyphens do not matter. */
    recoveryCode: string;
    /** 8 to 256 characters. */
    newPassword: string;
}
/** The password is changed. */
export interface RecoverAccountResponse {
    /** The only sign-in that the account now has. */
    tokens: Tokens;
    /** It replaces the one that was used. */
    recoveryCode: string;
}
/** A new name. */
export interface RenameRequest {
    /** As in `RegisterRequest`. */
    name: string;
}
/** The caller is renamed. */
export interface RenameResponse {
    /** The caller. */
    player: Player;
}
/** Asks for the caller's account. */
export interface GetAccountRequest {
}
/** The caller's account, but for its hashes. */
export interface GetAccountResponse {
    /** The caller. */
    player: Player;
    /** When the account was made. */
    createTime: string;
    /** Whether it has a password. */
    hasPassword: boolean;
    /** The site that it belongs to. Empty if there is none. */
    site: string;
    /** The name that a site last gave it. Empty if there is none. */
    siteDisplayName: string;
    /** When each of its current sign-ins began. */
    signInTimes: string[];
    /** Whether `display_name` is a name of its own, and not one like "Player s3mxmx". */
    hasName: boolean;
}
/** Asks to erase the caller's account. */
export interface DeleteAccountRequest {
    /** Needed if the account has one. */
    password: string;
}
/** The account is erased, and its sign-ins have ended. */
export interface DeleteAccountResponse {
}
export type Side = "SIDE_UNSPECIFIED" | "SIDE_TOP_BOTTOM" | "SIDE_LEFT_RIGHT";
export type EndReason = "END_REASON_UNSPECIFIED" | "END_REASON_CHAIN" | "END_REASON_RESIGN" | "END_REASON_TIME" | "END_REASON_OPERATOR";
/** One event as it is stored: the exact bytes, and the hash that chains them to the event before. */
export interface LogEntry {
    /** An encoded `Event`. Keep these bytes: encoding the event again may give others. */
    event: string;
    /** SHA-256 of the previous entry's hash (32 zero bytes for the first) followed by `event`. */
    hash: string;
    /** Set on the entry that ends the game, and on no other. */
    seal?: Seal;
}
/** The server's signature on a finished log. */
export interface Seal {
    /** Names the public key: the first 8 bytes of its SHA-256, in hex. */
    keyId: string;
    /** Ed25519 over the text "t3hex log seal v1\n" followed by the last entry's hash. */
    signature: string;
}
/** One thing that happened in a game. */
export interface Event {
    /** The game. */
    gameId: string;
    /** Counts from 1, with no gaps. */
    number: number;
    /** In whole milliseconds. Never earlier than the event before. */
    time: string;
    /** Always and only the first event. */
    started?: GameStarted;
    /** A move. */
    moved?: MovePlayed;
    /** Always and only the last event. */
    ended?: GameEnded;
    /** The roll before a turn. */
    rolled?: Roll;
    /** Time given back to the side on turn. */
    credited?: TimeCredited;
}
/** Everything that the verdict depends on. */
export interface GameStarted {
    /** The version of the log format: 1. */
    formatVersion: number;
    /** "t3" or "dice". */
    variant: string;
    /** The board's width in cells. */
    size: number;
    /** Who joins top and bottom. */
    topBottomPlayerId: string;
    /** Who joins left and right. */
    leftRightPlayerId: string;
    /** Each player's time for the whole game. Unset when there is no bank. */
    bank?: string;
    /** The time allowed for one move. */
    moveLimit: string;
    /** Whether the result moves ratings. */
    rated: boolean;
    /** SHA-256 of the secret that every roll follows from. Empty in a game without dice. */
    diceCommitment: string;
}
/** A piece was placed, or the swap was taken. */
export interface MovePlayed {
    /** Who moved. */
    side: Side;
    /** A cell such as "c3", or "swap". */
    move: string;
}
/** The server could not take moves, so the mover's clock did not run between these times. */
export interface TimeCredited {
    /** When the outage began, or the move's clock did if that was later. */
    startTime: string;
    /** When the outage ended, plus up to 30 seconds in which to reconnect. */
    endTime: string;
}
/** The game was won or aborted. */
export interface GameEnded {
    /** How. */
    outcome: Outcome;
    /** The secret behind `dice_commitment`. Empty in a game without dice. */
    diceSecret: string;
}
/** How a game ended. */
export interface Outcome {
    /** Unspecified when the game was aborted. */
    winner: Side;
    /** What ended it. */
    reason: EndReason;
    /** The side that completed the chain, resigned or ran out of time. Unspecified if an operator ended it. */
    endedBy: Side;
    /** A shortest winning chain, from the top or left edge. Empty unless a chain ended the game. */
    chain: string[];
}
/** The throws that order one turn. */
export interface Roll {
    /** Any ties, then the throw that decides. */
    throws: Throw[];
}
/** Two dice for each side. */
export interface Throw {
    /** The dice of the side that joins top and bottom. */
    topBottom: number[];
    /** The dice of the side that joins left and right. */
    leftRight: number[];
}
/** An operator's ruling that takes a finished game out of the ratings and out of its tournament. It stands beside the log, which it never changes. */
export interface VoidRuling {
    /** The game. */
    gameId: string;
    /** The hash of the game's last event. */
    lastHash: string;
    /** When it was made. */
    time: string;
    /** Why. Anyone may read it. */
    reason: string;
    /** Signs the other fields as a statement. docs/log-format.md gives the bytes. */
    seal: Seal;
}
export type GameStatus = "GAME_STATUS_UNSPECIFIED" | "GAME_STATUS_PLAYING" | "GAME_STATUS_FINISHED" | "GAME_STATUS_ABORTED";
export type ZenLevel = "ZEN_LEVEL_UNSPECIFIED" | "ZEN_LEVEL_CALM" | "ZEN_LEVEL_MASTER";
export type ExportFormat = "EXPORT_FORMAT_UNSPECIFIED" | "EXPORT_FORMAT_LOG" | "EXPORT_FORMAT_SGF";
/** A game at one point of its log, with all that is needed to draw it. */
export interface Game {
    /** The game's id. */
    gameId: string;
    /** "t3" or "dice". */
    variant: string;
    /** The board's width in cells. */
    size: number;
    /** Whether the result moves ratings. */
    rated: boolean;
    /** Each player's time for the whole game. Unset when there is no bank. */
    bank?: string;
    /** The time allowed for one move. */
    moveLimit: string;
    /** When the game began. */
    startTime: string;
    /** The side that joins top and bottom. */
    topBottom: Seat;
    /** The side that joins left and right. */
    leftRight: Seat;
    /** In play, finished or aborted. */
    status: GameStatus;
    /** The number of the last event that this view includes. */
    eventNumber: number;
    /** The moves so far, each a cell or "swap". */
    moves: string[];
    /** Where the last move put its piece, which for a swap is not in `moves`. */
    lastCell: string;
    /** Who is on turn. Unspecified once the game is over. */
    toMove: Side;
    /** The ply that the next move must name. The first move is ply 1. */
    nextPly: number;
    /** What the side on turn may play. */
    legalMoves: string[];
    /** When the mover's clock began to run, put later by any time given back, so perhaps still to come. Unset once the game is over. */
    moveStartTime?: string;
    /** The last moment at which the next move may arrive. Unset once the game is over. */
    deadline?: string;
    /** Set once the game is over. */
    outcome?: Outcome;
    /** Set once the game is over. */
    endTime?: string;
    /** One roll for each turn so far, in a game with dice. */
    rolls: Roll[];
    /** Whether the side that is not on turn has already moved in this turn, a turn being one move by each. */
    otherHasMoved: boolean;
    /** Where "swap" would put the mover's piece. Empty unless it is among `legal_moves`. */
    swapCell: string;
    /** The cell that only a winning move may take. Empty if the variant has none. */
    guardedCell: string;
    /** A sentence for the players, if a pairing in a rated pool is unrated. This and `void_ruling` are not in the log, so watches and the answers to moves leave them out. */
    unratedReason?: string;
    /** Set if an operator has taken the game out of the ratings. `rated` stays as it was. */
    voidRuling: VoidRuling;
    /** Set on a game that a site made. Watches and the answers to moves leave it out. */
    site?: SiteGame;
    /** Set on a game of a tournament. Watches and the answers to moves leave it out. */
    tournament?: TournamentGame;
}
/** Where a game stands in a tournament. A player who aborts it, by time or by resigning, forfeits it there. */
export interface TournamentGame {
    /** The tournament. */
    tournamentId: string;
    /** From 1. */
    round: number;
}
/** What a site asked for, beside the terms in the log. */
export interface SiteGame {
    /** The site's name. */
    name: string;
    /** The `request_id` that made the game. Empty unless the answer is to that site. */
    requestId: string;
    /** As in `SiteServiceCreateGameRequest`. */
    noShowForfeits: boolean;
    /** The side that has forfeited by that rule, if any. The game is aborted all the same. */
    forfeitedBy: Side;
}
/** One side of a game. */
export interface Seat {
    /** A player's id, or "zen-calm" or "zen-master". */
    playerId: string;
    /** "soldiers", "t3rminators", "red" or "blue". */
    sideName: string;
    /** The cells that hold this side's pieces. */
    cells: string[];
    /** The bank as it stood at `move_start_time`, or at the end. Unset when there is no bank. */
    bankLeft?: string;
}
/** A board and its clocks. A challenge, a site or a tournament may ask for any within `Variant.choices`. */
export interface Setup {
    /** "t3" or "dice". Empty means "t3". */
    variant: string;
    /** The board's width. Zero means 6 in T-3 Hex and 7 in Dice Hex. */
    size: number;
    /** Each player's time. Unset means no bank where that is offered, and 10 minutes elsewhere. */
    bank?: string;
    /** The time allowed for one move. Unset means the pool's, or else `ListVariantsResponse.move_limit`. */
    moveLimit?: string;
}
/** One way to play Hex. */
export interface Variant {
    /** As in `Setup`: "t3" or "dice". */
    variant: string;
    /** The name to show. */
    displayName: string;
    /** The `side_name` of the side that joins top and bottom. */
    topBottomSideName: string;
    /** The `side_name` of the side that joins left and right. */
    leftRightSideName: string;
    /** The board's width when a `Setup` gives none. */
    defaultSize: number;
    /** Smallest board first. Within a board, the shortest bank comes first, and no bank before that. */
    offers: Offer[];
    /** What the maker of a game between people may choose, beside `offers`. Unset if there is nothing more. */
    choices?: Choices;
    /** The widths of the boards that have a rating, smallest first. */
    ratedSizes: number[];
    /** The widths of the boards that Zen can analyse and review, smallest first. */
    analysedSizes: number[];
}
/** The boards and clocks of a challenge, a site's game or a tournament. Times are whole seconds. */
export interface Choices {
    /** The narrowest board. */
    minSize: number;
    /** The widest board. */
    maxSize: number;
    /** The shortest bank. */
    minBank: string;
    /** The longest bank. */
    maxBank: string;
    /** The shortest move limit. */
    minMoveLimit: string;
    /** The longest move limit. One that is as long as the bank never comes into play. */
    maxMoveLimit: string;
}
/** A board and bank that can be played, and against whom. */
export interface Offer {
    /** To be sent as it is. */
    setup: Setup;
    /** Whether `Seek` and `Challenge` take it. */
    againstPerson: boolean;
    /** Whether `StartZenGame` takes it. */
    againstZen: boolean;
    /** Whether a game that comes of `Seek` is rated. */
    rated: boolean;
    /** As in `Game`. */
    guardedCell: string;
}
/** Events that were committed together, such as a winning move and the end, and the game after them. */
export interface GameUpdate {
    /** The game after these events. */
    game: Game;
    /** The events, in order. There is at least one. */
    events: Event[];
}
/** What the server's log held when it answered. A log that lacks this entry has been rewritten. */
export interface Receipt {
    /** The game. */
    gameId: string;
    /** The last event that the command caused. */
    eventNumber: number;
    /** That entry's hash, which covers all the entries before it. */
    hash: string;
}
/** Asks what can be played. */
export interface ListVariantsRequest {
}
/** What can be played. */
export interface ListVariantsResponse {
    /** The default comes first. */
    variants: Variant[];
    /** The time allowed for one move in a new game, unless its `Setup` says otherwise. */
    moveLimit: string;
}
/** Asks for a game against Zen. */
export interface StartZenGameRequest {
    /** Any unique text of up to 128 characters, such as a UUID. A retry with the same one gets the same game. */
    requestId: string;
    /** What to play. */
    setup: Setup;
    /** The opponent. */
    level: ZenLevel;
    /** The caller's side. Unspecified draws one at random. */
    side: Side;
}
/** The new game. */
export interface StartZenGameResponse {
    /** The game as it began. */
    game: Game;
}
/** One move. */
export interface MakeMoveRequest {
    /** The game. */
    gameId: string;
    /** The `next_ply` of the position that this move answers. */
    ply: number;
    /** A cell such as "c3", or "swap". Letter case and surrounding spaces do not matter. */
    move: string;
}
/** The move is on disk. */
export interface MakeMoveResponse {
    /** The game just after the move. */
    game: Game;
    /** Keep this to hold the server to its log. */
    receipt: Receipt;
}
/** Gives up a game. */
export interface ResignRequest {
    /** The game. */
    gameId: string;
    /** Refuses with `TOO_LATE_TO_ABORT` if the caller has moved, so that an abort never becomes a loss. */
    abortOnly: boolean;
}
/** The resignation is on disk. */
export interface ResignResponse {
    /** The game at its end. */
    game: Game;
    /** Keep this to hold the server to its log. */
    receipt: Receipt;
}
/** Names a game. */
export interface GetGameRequest {
    /** The game. */
    gameId: string;
}
/** The game. */
export interface GetGameResponse {
    /** The game as it stands. */
    game: Game;
}
/** Asks for a page of one player's games. */
export interface ListGamesRequest {
    /** Whose games. Empty means the caller's. */
    playerId: string;
    /** At most this many: 20 if zero, and never more than 200. */
    pageSize: number;
    /** The `next_page_token` of the page before. */
    pageToken: string;
}
/** A page of games. */
export interface ListGamesResponse {
    /** Newest first. */
    games: Game[];
    /** Empty on the last page. */
    nextPageToken: string;
}
/** Asks for a page of the games in play. */
export interface ListLiveGamesRequest {
    /** Only this player's. Empty means everyone's. */
    playerId: string;
    /** At most this many: 20 if zero, and never more than 200. */
    pageSize: number;
    /** The `next_page_token` of the page before. */
    pageToken: string;
}
/** A page of games in play. */
export interface ListLiveGamesResponse {
    /** Newest first. */
    games: Game[];
    /** Empty on the last page. */
    nextPageToken: string;
}
/** Asks to follow a game. */
export interface WatchGameRequest {
    /** The game. */
    gameId: string;
    /** The first event to send. Zero starts with the latest update. To resume, give the last `event_number` + 1. */
    fromEventNumber: number;
}
/** The game has changed. */
export interface WatchGameResponse {
    /** What happened, and the game after it. */
    update: GameUpdate;
}
/** Names a log. */
export interface ReadLogRequest {
    /** The game. */
    gameId: string;
}
/** A log. */
export interface ReadLogResponse {
    /** Every entry so far, in order. */
    entries: LogEntry[];
    /** Set if the game has been voided. */
    voidRuling: VoidRuling;
}
/** Asks for a game as a file. */
export interface ExportGameRequest {
    /** The game. */
    gameId: string;
    /** The kind of file. */
    format: ExportFormat;
}
/** The file, as `t3hex export` writes it. */
export interface ExportGameResponse {
    /** A name to save it under. */
    fileName: string;
    /** Its media type. */
    mediaType: string;
    /** Its content, to be saved as UTF-8. */
    text: string;
}
/** Asks for the public keys. */
export interface ListLogKeysRequest {
}
/** The public keys. */
export interface ListLogKeysResponse {
    /** The key in use comes first. */
    keys: LogKey[];
}
/** A key that seals, or once sealed, logs. */
export interface LogKey {
    /** As in `Seal`. */
    keyId: string;
    /** A raw Ed25519 public key. */
    publicKey: string;
}
/** One command on the two-way stream. Moves and resignations in one game are carried out in the order sent. */
export interface PlayRequest {
    /** Chosen by the client, and repeated on every response to this command. */
    tag: number;
    /** Answered by `moved` or `refused`. */
    move?: MakeMoveRequest;
    /** Answered by `resigned` or `refused`. */
    resign?: ResignRequest;
    /** Answered by any number of `update`, then `watch_ended` or `refused`. */
    watch?: WatchGameRequest;
    /** Ends the watch, seek or subscription that has this tag. */
    stopWatch?: StopWatch;
    /** As `MatchmakerService.Seek`. Answered by `waiting`, `matched` and `watch_ended`, or at any point by `refused`. This and the four commands after it are served only by the gateway. */
    seek?: PlaySeek;
    /** As `MatchmakerService.Challenge`, and answered as `seek` is. */
    challenge?: PlayChallenge;
    /** As `MatchmakerService.Rematch`, and answered as `seek` is. */
    rematch?: PlayRematch;
    /** Answered by `rematch_offer`, at once and after each change. */
    watchRematchOffer?: WatchRematchOffer;
    /** Answered by `current`, at once and after each change. */
    subscribe?: Subscribe;
    /** Says that the client is still there. It has no answer. See `PlayAnswer.heartbeat`. */
    heartbeat?: Heartbeat;
    /** Optional: the W3C trace context of this command, as a plain call would send in its metadata. */
    traceparent: string;
}
/** The answers and updates that were ready together on the two-way stream. */
export interface PlayResponse {
    /** In order. There is at least one. */
    answers: PlayAnswer[];
}
/** One answer or update. */
export interface PlayAnswer {
    /** The tag of the command. */
    tag: number;
    /** The move is on disk. */
    moved?: MakeMoveResponse;
    /** The resignation is on disk. */
    resigned?: ResignResponse;
    /** A watched game has changed. */
    update?: GameUpdate;
    /** The game is over or the watch was stopped, and nothing more will carry this tag. */
    watchEnded?: WatchEnded;
    /** The command was turned down, and the stream goes on. A WebSocket's last answer, with tag 0, says why it ends. */
    refused?: Refusal;
    /** The seek is standing. */
    waiting?: SeekWaiting;
    /** The seek's game, as it began. The first mover's clock is running. */
    matched?: Game;
    /** Who wants a rematch. */
    rematchOffer?: RematchOffer;
    /** The response that the subscription's plain call would give now. */
    current?: unknown;
    /** Sent with tag 0, at once and every 2.4 s, on a WebSocket whose client has sent a `heartbeat`, `seek`, `challenge` or `rematch`. A client that sends nothing between two of these is taken to have gone, so answer each with one. */
    heartbeat?: Heartbeat;
}
/** Asks for an opponent. */
export interface PlaySeek {
    /** As in `SeekRequest`. */
    requestId: string;
    /** The pools to stand in; at least one. */
    setups: Setup[];
}
/** Challenges a player, or asks for a code to share. */
export interface PlayChallenge {
    /** As in `ChallengeRequest`. */
    requestId: string;
    /** What to play. */
    setup: Setup;
    /** As in `ChallengeRequest`. */
    opponent: string;
}
/** Asks to play the same person again. */
export interface PlayRematch {
    /** As in `RematchRequest`. */
    requestId: string;
    /** The game that is over. */
    gameId: string;
}
/** A seek that is standing. */
export interface SeekWaiting {
    /** For `CancelSeek`. */
    seekId: string;
    /** For a challenge, the code to give to a friend. */
    code: string;
}
/** Asks to be told when the opponent wants a rematch. */
export interface WatchRematchOffer {
    /** The game that is over. */
    gameId: string;
}
/** Who wants a rematch. */
export interface RematchOffer {
    /** The player, other than the caller, whose rematch is standing. Empty if there is none. */
    playerId: string;
}
/** Asks to be kept up to date with what a plain call would answer. A change arrives within about two seconds. */
export interface Subscribe {
    /** `ListPools`, which gives a `ListPoolsResponse`. */
    pools?: boolean;
    /** `ListLiveGames`, which gives a `ListLiveGamesResponse`. */
    liveGames?: ListLiveGamesRequest;
    /** `GetChallenge` for this code with `any_state`, which gives a `GetChallengeResponse`. */
    challengeCode?: string;
    /** `GetGameRatings` for the game with this id, which gives a `GetGameRatingsResponse`. */
    ratingsGameId?: string;
    /** `ListBots`, which gives a `ListBotsResponse`. */
    bots?: boolean;
    /** `WatchChallenges`, which gives a `WatchChallengesResponse`. */
    challenges?: boolean;
    /** `GetTournament` for the tournament with this id, which gives a `GetTournamentResponse`. */
    tournamentId?: string;
    /** `ListTournaments` with `TOURNAMENT_FILTER_ENTERED`, which gives a `ListTournamentsResponse`. */
    enteredTournaments?: boolean;
}
/** A sign of life. */
export interface Heartbeat {
}
/** Ends a watch. */
export interface StopWatch {
}
/** A watch has ended. */
export interface WatchEnded {
}
/** What a plain call would have put in its status. */
export interface Refusal {
    /** The gRPC status code. */
    code: number;
    /** The `ErrorInfo` reason. */
    reason: string;
    /** A sentence that a player can be shown. */
    message: string;
    /** The `ErrorInfo` metadata. */
    metadata: Record<string, string>;
}
export type Verdict = "VERDICT_UNSPECIFIED" | "VERDICT_ESTIMATE" | "VERDICT_PROVEN_WIN" | "VERDICT_PROVEN_LOSS";
export type Judgement = "JUDGEMENT_UNSPECIFIED" | "JUDGEMENT_BEST" | "JUDGEMENT_GOOD" | "JUDGEMENT_INACCURACY" | "JUDGEMENT_MISTAKE" | "JUDGEMENT_BLUNDER" | "JUDGEMENT_ALREADY_LOST";
export type LossCause = "LOSS_CAUSE_UNSPECIFIED" | "LOSS_CAUSE_MOVE" | "LOSS_CAUSE_ROLL" | "LOSS_CAUSE_NEVER_AHEAD" | "LOSS_CAUSE_ENDED_AHEAD";
/** A board and what has been played on it. The fields are as in `Game`. */
export interface GameRecord {
    /** "t3" or "dice". Empty means "t3". */
    variant: string;
    /** The board's width: 7 in Dice Hex, and 2 to 19 in T-3 Hex, of which Zen knows up to 8. Zero means 6 in T-3 Hex and 7 in Dice Hex. */
    size: number;
    /** The moves from the empty board or from `start`, each a cell or "swap". */
    moves: string[];
    /** One roll for each turn that has begun, in a game with dice. */
    rolls: Roll[];
    /** Unset in a game from the empty board. T-3 Hex only, and nobody may then swap. */
    start?: StartingPosition;
}
/** Stones that are set up before the first move. */
export interface StartingPosition {
    /** The cells of the side that joins top and bottom. */
    topBottom: string[];
    /** The cells of the side that joins left and right. */
    leftRight: string[];
    /** Who moves first. */
    toMove: Side;
}
/** Why a result is certain: a side joins its edges with these stones and cells, even if it loses every other empty cell. */
export interface Connection {
    /** The winner. */
    side: Side;
    /** Its stones that lie along the connection. */
    stones: string[];
    /** The empty cells that it needs. */
    cells: string[];
    /** The one of `cells` to take first. Empty if the winner is not on turn, or wins with any move. */
    key: string;
}
/** How a position stands for one side. */
export interface Outlook {
    /** The side's chance of winning, from 0 to 1. It is exactly 1 or 0 only if that is proven. */
    chance: number;
    /** Whether this is a proof or an estimate. */
    verdict: Verdict;
}
/** A move that could be played. */
export interface Candidate {
    /** A cell such as "c3", or "swap". */
    move: string;
    /** For the side that would play it. */
    outlook: Outlook;
    /** The winner's connection after the move. Unset without `every_move` or a proof, and for the swap and Dice Hex. */
    connection?: Connection;
}
/** Asks about one position. */
export interface AnalysePositionRequest {
    /** The moves that lead to it. Someone must be on turn: no chain is complete, and no roll is due. */
    position: GameRecord;
    /** The longest that Zen may think. Unset means the server's choice, and the server has a maximum. */
    thinkTime?: string;
    /** Shares the time among all the moves, so that each gets an outlook, and adds the connections behind the proofs. */
    everyMove: boolean;
}
/** What Zen makes of a position. */
export interface AnalysePositionResponse {
    /** Who is on turn. */
    toMove: Side;
    /** For the side on turn. */
    outlook: Outlook;
    /** Best first. Moves that Zen did not look at are left out. */
    candidates: Candidate[];
    /** The winner's connection. Unset without `every_move` or a proof, before the swap is decided, and in Dice Hex. */
    connection?: Connection;
}
/** Asks for Zen's move. */
export interface ChooseMoveRequest {
    /** Someone must be on turn. */
    position: GameRecord;
    /** Unspecified means Master. */
    level: ZenLevel;
}
/** Zen's move. */
export interface ChooseMoveResponse {
    /** A cell such as "c3", or "swap". */
    move: string;
}
/** Asks what a record's moves do. */
export interface ReplayGameRequest {
    /** An illegal move in it is refused, with its number. */
    record: GameRecord;
}
/** A record, move by move. */
export interface ReplayGameResponse {
    /** The start, and then one for each move. */
    steps: ReplayStep[];
    /** The cell that only a winning move may take, if the variant has one. */
    guardedCell: string;
}
/** A move, and how things stand after it. The first four fields are empty at the start. */
export interface ReplayStep {
    /** A cell such as "c3", or "swap". */
    move: string;
    /** Who moved. */
    side: Side;
    /** Where the piece went. */
    cell: string;
    /** The cell that a swap emptied, before it placed its piece. */
    vacatedCell: string;
    /** Who is on turn. Unspecified once there is a chain, and while a roll is due. */
    toMove: Side;
    /** Where a swap would put its piece, if the side on turn may swap. */
    swapCell: string;
    /** The side with a chain, if there is one. */
    winner: Side;
    /** A shortest such chain. */
    chain: string[];
}
/** Asks for the games in a file. */
export interface ReadRecordsRequest {
    /** The file as it is, in any format that `t3hex replay` reads. */
    data: string;
    /** The board's width, for a record that states none. */
    size: number;
}
/** The games in a file. */
export interface ReadRecordsResponse {
    /** In the file's order. There is at least one, and at most 200. */
    games: SavedGame[];
}
/** One game of a file. */
export interface SavedGame {
    /** Unset if the game cannot be read. */
    record?: GameRecord;
    /** Why it cannot be read, as a sentence. */
    problem: string;
    /** The player who joins top and bottom, if the file names them. */
    topBottomName: string;
    /** The player who joins left and right, if the file names them. */
    leftRightName: string;
    /** How it ended, as a sentence. Empty if it has not. */
    result: string;
}
/** Asks for a puzzle. */
export interface GetPuzzleRequest {
    /** From 1, the easiest, to `puzzle_count`. */
    number: number;
}
/** A position that its mover wins. Every legal move is proven: it is an answer, or it has a refutation. */
export interface GetPuzzleResponse {
    /** It has a `start` and no moves. */
    position: GameRecord;
    /** The moves that win. */
    answers: string[];
    /** For each other move, a reply that beats it. */
    refutations: Record<string, string>;
    /** How many puzzles there are. */
    puzzleCount: number;
}
/** Asks for a review. */
export interface ReviewGameRequest {
    /** A game on this server that has ended. */
    gameId?: string;
    /** A game from anywhere, which need not have ended. */
    record?: GameRecord;
    /** With `record` only: how the game ended, if a chain did not end it. Its `chain` is ignored. */
    outcome: Outcome;
    /** The longest that Zen may think about each move. Unset means the server's choice, and the server has a maximum. */
    thinkTime?: string;
}
/** One message of a review. */
export interface ReviewGameResponse {
    /** How far Zen has got. */
    progress?: ReviewProgress;
    /** The result. */
    review?: Review;
}
/** How far a review has got. */
export interface ReviewProgress {
    /** The moves that have been judged. */
    judgedMoveCount: number;
    /** The moves of the game. */
    moveCount: number;
}
/** A game, judged. */
export interface Review {
    /** Every move, in the order played. */
    moves: ReviewedMove[];
    /** Unspecified if the game was aborted or has not ended. */
    winner: Side;
    /** Why the other side lost. */
    lossCause: LossCause;
    /** The ply of the move that lost the game, or of the move after the roll that did. Otherwise zero. */
    losingPly: number;
    /** Whether `loss_cause` and `losing_ply` are proven. If not, they are Zen's estimate. */
    lossProven: boolean;
    /** The above as a sentence or two that a player can be shown. */
    summary: string;
    /** The loser's move to try again from: the losing one, or else their first, or their last if they ended ahead. Zero if none. */
    retryPly: number;
}
/** One move, judged. */
export interface ReviewedMove {
    /** The first move is ply 1. */
    ply: number;
    /** Who moved. */
    side: Side;
    /** A cell such as "c3", or "swap". */
    move: string;
    /** How good it was. */
    judgement: Judgement;
    /** For the mover, had they played the best move. */
    before: Outlook;
    /** For the mover, after this move and before any roll that follows it. */
    after: Outlook;
    /** `after` as the chance of the side that joins top and bottom, whoever moved: the line to draw in a graph. */
    topBottomChance: number;
    /** Up to three moves that were clearly better, best first. If any is a proven win, all of them are. */
    betterMoves: Candidate[];
    /** What the roll just before this move added to the mover's chance, from -1 to 1. Zero if there was none. */
    luck: number;
    /** What there is to learn from the move, as a sentence. Often empty. */
    comment: string;
}
/** A reading of a game's clock. */
export interface Clock {
    /** The game. */
    gameId: string;
    /** The last event that this reading includes. */
    eventNumber: number;
    /** The moment of the reading. */
    readTime: string;
    /** Whose time is running. Unspecified once the game is over. */
    toMove: Side;
    /** The last moment at which the next move may arrive. Unset once the game is over. */
    deadline?: string;
    /** What is left at `read_time`. Unset when there is no bank. */
    topBottomBankLeft?: string;
    /** What is left at `read_time`. Unset when there is no bank. */
    leftRightBankLeft?: string;
}
/** Names a game. */
export interface GetClockRequest {
    /** The game. */
    gameId: string;
}
/** The game's clock. */
export interface GetClockResponse {
    /** The reading. */
    clock: Clock;
}
/** Asks for the time. */
export interface GetServerTimeRequest {
}
/** The time. */
export interface GetServerTimeResponse {
    /** Now. */
    time: string;
}
/** Names a file. */
export interface ReadLedgerFileRequest {
    /** Such as "checkpoint" or "tile/0/000.p/12". */
    path: string;
}
/** A file. */
export interface ReadLedgerFileResponse {
    /** Its bytes. */
    content: string;
}
export type ChallengeState = "CHALLENGE_STATE_UNSPECIFIED" | "CHALLENGE_STATE_OPEN" | "CHALLENGE_STATE_AWAY" | "CHALLENGE_STATE_USED" | "CHALLENGE_STATE_WITHDRAWN" | "CHALLENGE_STATE_UNKNOWN" | "CHALLENGE_STATE_DECLINED";
export type DeclineReason = "DECLINE_REASON_UNSPECIFIED" | "DECLINE_REASON_BUSY" | "DECLINE_REASON_SETUP" | "DECLINE_REASON_GUEST" | "DECLINE_REASON_PLAYER" | "DECLINE_REASON_OFFLINE" | "DECLINE_REASON_OUT_OF_ORDER";
/** The status of a seek. */
export interface SeekStatus {
    /** No opponent yet. */
    waiting?: Waiting;
    /** The game, as it began. The first mover's clock is running. */
    matched?: Game;
}
/** A seek that is waiting. */
export interface Waiting {
    /** For `CancelSeek`. */
    seekId: string;
    /** For a challenge, the code to give to a friend. */
    code: string;
}
/** Asks for an opponent. */
export interface SeekRequest {
    /** Any unique text of up to 128 characters, such as a UUID. Left empty, the call is not safe to retry. */
    requestId: string;
    /** The pools to wait in; at least one. The seek yields one game. */
    setups: Setup[];
}
/** News of a seek. */
export interface SeekResponse {
    /** The seek's status. */
    status: SeekStatus;
}
/** Challenges a player, or asks for a code to share. */
export interface ChallengeRequest {
    /** Any unique text of up to 128 characters, such as a UUID. Left empty, the call is not safe to retry. */
    requestId: string;
    /** What to play. */
    setup: Setup;
    /** The name or id of the only player who may accept. Empty means whoever has the code. */
    opponent: string;
}
/** News of a challenge. */
export interface ChallengeResponse {
    /** The seek's status. */
    status: SeekStatus;
}
/** Asks to play the same person again, with the same board and clocks, and the sides exchanged. */
export interface RematchRequest {
    /** Any unique text of up to 128 characters, such as a UUID. Left empty, the call is not safe to retry. */
    requestId: string;
    /** The game that is over. It has at most one rematch. */
    gameId: string;
}
/** News of a rematch. */
export interface RematchResponse {
    /** The seek's status. */
    status: SeekStatus;
}
/** Names a game that is over. */
export interface GetRematchOfferRequest {
    /** The game. */
    gameId: string;
}
/** Who wants a rematch. */
export interface GetRematchOfferResponse {
    /** The player, other than the caller, whose `Rematch` is waiting. Empty if there is none. */
    playerId: string;
}
/** Names one of the caller's seeks. */
export interface CancelSeekRequest {
    /** From `Waiting`. */
    seekId: string;
    /** In place of `seek_id`, the seek's own request id. A seek that is still on its way is cancelled in advance. */
    requestId: string;
}
/** The seek is withdrawn. */
export interface CancelSeekResponse {
}
/** Names a challenge. */
export interface GetChallengeRequest {
    /** The code, in either letter case. */
    code: string;
    /** Answers with only `status`, in place of the refusal `CHALLENGE_NOT_FOUND`. */
    anyState: boolean;
}
/** A challenge. */
export interface GetChallengeResponse {
    /** Who made it. Empty unless it is open, or the caller has accepted it. */
    playerId: string;
    /** What they want to play. Unset when `player_id` is empty. */
    setup?: Setup;
    /** What has become of it. */
    status: ChallengeStatus;
}
/** What has become of a challenge. It is remembered for a day. */
export interface ChallengeStatus {
    /** Whether it can be accepted, or why not. */
    state: ChallengeState;
    /** Who made it. Empty if the code is unknown. */
    makerId: string;
    /** What they want to play. Unset if the code is unknown. */
    setup?: Setup;
    /** The game that it led to. Empty unless it is used. */
    gameId: string;
    /** The only player who may accept it. Empty if that is whoever has the code. */
    opponentId: string;
}
/** Takes up a challenge. */
export interface AcceptChallengeRequest {
    /** The code, in either letter case. */
    code: string;
}
/** The new game. */
export interface AcceptChallengeResponse {
    /** The game as it began. */
    game: Game;
}
/** Asks for the caller's challenges. */
export interface WatchChallengesRequest {
}
/** The challenges that are waiting for the caller. */
export interface WatchChallengesResponse {
    /** The oldest first, and 20 at most. */
    challenges: IncomingChallenge[];
}
/** A challenge or a rematch that names the caller. */
export interface IncomingChallenge {
    /** For `DeclineChallenge`. */
    seekId: string;
    /** Who made it. */
    playerId: string;
    /** What they want to play. */
    setup: Setup;
    /** For `AcceptChallenge`. Empty for a rematch. */
    code: string;
    /** For a rematch, the game to call `Rematch` with. */
    rematchOf: string;
}
/** Turns a challenge down. */
export interface DeclineChallengeRequest {
    /** From `IncomingChallenge`. */
    seekId?: string;
    /** The code, in either letter case. */
    code?: string;
    /** What its maker is told. */
    reason: DeclineReason;
}
/** The challenge is declined. */
export interface DeclineChallengeResponse {
}
/** The games of T-3 Hex that a bot accepts. The server declines other challenges for it. */
export interface BotLimits {
    /** The boards' widths. Empty means all. */
    sizes: number[];
    /** The shortest bank. Left out, this and the times below are the widest that the server allows. */
    minBank: string;
    /** The longest bank. */
    maxBank: string;
    /** The shortest move limit that a challenger may choose. The server's own is always accepted. */
    minMoveLimit: string;
    /** The longest move limit that a challenger may choose. */
    maxMoveLimit: string;
}
/** A bot's sign of life. */
export interface AnnounceBotRequest {
    /** What it accepts. */
    limits: BotLimits;
    /** Whether it would decline a challenge just now, for want of room. */
    busy: boolean;
    /** Takes it off the list at once. */
    offline: boolean;
}
/** The announcement is stored. */
export interface AnnounceBotResponse {
}
/** Asks for the bots. */
export interface ListBotsRequest {
}
/** The bots that are online. */
export interface ListBotsResponse {
    /** The longest known first. There are 100 at most, and 10 from one address. Others can still be challenged. */
    bots: OnlineBot[];
}
/** A bot account that can be challenged. */
export interface OnlineBot {
    /** Its id. */
    playerId: string;
    /** What it accepts, with every field set. */
    limits: BotLimits;
    /** As in `AnnounceBotRequest`. */
    busy: boolean;
}
/** Asks for the pools. */
export interface ListPoolsRequest {
}
/** The pools. */
export interface ListPoolsResponse {
    /** One for each board and bank, empty ones too. */
    pools: Pool[];
}
/** The players who are waiting for one board and bank. */
export interface Pool {
    /** The board and bank. */
    setup: Setup;
    /** How many are waiting. */
    seekCount: number;
    /** Whether its games are rated. */
    rated: boolean;
}
/** A player's rating on one board. */
export interface Rating {
    /** The board's width. */
    size: number;
    /** 1000 + 6 × wins − 3 × losses. */
    rating: number;
    /** Rated games won. */
    wins: number;
    /** Rated games lost. */
    losses: number;
}
/** What one game did to one rating. */
export interface RatingChange {
    /** The game. */
    gameId: string;
    /** When it ended. */
    endTime: string;
    /** The other player. */
    opponentId: string;
    /** +6 or −3, or 0 if the game has been voided. */
    change: number;
    /** The rating after this game. */
    rating: number;
    /** Whose rating it is. */
    playerId: string;
    /** The operator's reason, if the game has been voided. */
    voidReason: string;
}
/** One line of a leaderboard. */
export interface Standing {
    /** One more than the number of players rated higher, so equals share a rank. */
    rank: number;
    /** The player. */
    playerId: string;
    /** Their rating and record. */
    rating: Rating;
}
/** Names a player. */
export interface GetRatingsRequest {
    /** Empty means the caller. */
    playerId: string;
}
/** A player's ratings. */
export interface GetRatingsResponse {
    /** One for each rated board, played or not, and for each that was rated when the player played on it. */
    ratings: Rating[];
}
/** Asks for a page of a player's history. */
export interface ListRatingChangesRequest {
    /** Empty means the caller. */
    playerId: string;
    /** The width of a board that is rated, or once was. */
    size: number;
    /** At most this many: 20 if zero, and never more than 200. */
    pageSize: number;
    /** The `next_page_token` of the page before. */
    pageToken: string;
}
/** A page of history. */
export interface ListRatingChangesResponse {
    /** Newest first. */
    changes: RatingChange[];
    /** Empty on the last page. */
    nextPageToken: string;
}
/** Names a game. */
export interface GetGameRatingsRequest {
    /** The game. */
    gameId: string;
}
/** What a game did to the ratings. */
export interface GetGameRatingsResponse {
    /** The winner's and then the loser's. Empty until a finished game whose `rated` is set has been counted, and always for any other. */
    changes: RatingChange[];
}
/** Asks for a page of a leaderboard. */
export interface ListStandingsRequest {
    /** The width of a board that is rated, or once was. */
    size: number;
    /** At most this many: 20 if zero, and never more than 200. */
    pageSize: number;
    /** The `next_page_token` of the page before. */
    pageToken: string;
    /** Lists the banned and erased players instead, with no ranks, so that an auditor can account for everyone. */
    unlisted: boolean;
}
/** A page of a leaderboard. */
export interface ListStandingsResponse {
    /** Best first. */
    standings: Standing[];
    /** Empty on the last page. */
    nextPageToken: string;
    /** The caller's own line, on whatever page it is. Unset until they have a rated game on this board. */
    ownStanding?: Standing;
}
/** Names a game, a player, or a player in a game. */
export interface CreateReportRequest {
    /** The game. */
    gameId: string;
    /** The player. */
    playerId: string;
    /** What is wrong, in 1 to 500 characters. Only operators can read it. */
    reason: string;
}
/** The report is stored. */
export interface CreateReportResponse {
    /** Its id. */
    reportId: string;
}
/** One of the site's users. */
export interface SignInPlayerRequest {
    /** The site's own id for the user, of 1 to 256 characters. Only a hash of it is stored. */
    externalId: string;
    /** The name to show, which is fitted to the rules for names. Empty leaves the player's name as it is. */
    displayName: string;
    /** Optional. A retry with the same id within five minutes gets the same sign-in. */
    requestId: string;
    /** Makes the player a bot account. Only the user's first sign-in can do that, and later ones may leave it out. */
    bot: boolean;
}
/** The user is signed in. */
export interface SignInPlayerResponse {
    /** For the user's browser or app. `player.player_id` is what `CreateGame` takes. */
    tokens: Tokens;
}
/** Names one of the site's users to sign out. */
export interface SignOutPlayerRequest {
    /** As in `SignInPlayerRequest`. */
    externalId?: string;
    /** The player's id. */
    playerId?: string;
}
/** Within a few seconds their tokens are refused. */
export interface SignOutPlayerResponse {
}
/** Names one of the site's users to ban. */
export interface BanPlayerRequest {
    /** As in `SignInPlayerRequest`. */
    externalId?: string;
    /** The player's id. */
    playerId?: string;
    /** True lifts the site's ban. An operator's ban stays. */
    lift: boolean;
}
/** It is done. */
export interface BanPlayerResponse {
}
/** Names one of the site's users to erase. */
export interface ErasePlayerRequest {
    /** As in `SignInPlayerRequest`. One that has no player counts as erased already. */
    externalId?: string;
    /** The player's id. */
    playerId?: string;
}
/** The user is erased. */
export interface ErasePlayerResponse {
}
/** Asks for a game between two of the site's players. */
export interface SiteServiceCreateGameRequest {
    /** Up to 128 characters, such as the site's own id for the match. A retry with the same one gets the same game. */
    requestId: string;
    /** Who joins top and bottom, and in T-3 Hex moves first. */
    topBottomPlayerId: string;
    /** Who joins left and right. */
    leftRightPlayerId: string;
    /** The board and the clock. */
    setup: Setup;
    /** Whether the result is to move ratings. The board must have a rating. */
    rated: boolean;
    /** Whether missing one's first move, or resigning before it, forfeits the game at the site. */
    noShowForfeits: boolean;
}
/** The new game. */
export interface SiteServiceCreateGameResponse {
    /** The game as it began. */
    game: Game;
}
/** Names one of the site's games. */
export interface SiteServiceAbortGameRequest {
    /** The game. */
    gameId: string;
}
/** The game is aborted. */
export interface SiteServiceAbortGameResponse {
    /** The game at its end. */
    game: Game;
}
/** Asks for the next results. */
export interface ListResultsRequest {
    /** The cursor of the last answer. Empty starts at the beginning. */
    cursor: string;
    /** At most this many: 20 if zero, and never more than 200. */
    pageSize: number;
}
/** Results, oldest first. */
export interface ListResultsResponse {
    /** Empty when the site has caught up. A game that is voided comes a second time, with its `void_ruling`. */
    games: Game[];
    /** Where to go on from. */
    cursor: string;
}
export type TournamentFormat = "TOURNAMENT_FORMAT_UNSPECIFIED" | "TOURNAMENT_FORMAT_ROUND_ROBIN" | "TOURNAMENT_FORMAT_KNOCKOUT" | "TOURNAMENT_FORMAT_SWISS";
export type TournamentStatus = "TOURNAMENT_STATUS_UNSPECIFIED" | "TOURNAMENT_STATUS_OPEN" | "TOURNAMENT_STATUS_RUNNING" | "TOURNAMENT_STATUS_FINISHED" | "TOURNAMENT_STATUS_CANCELLED";
export type EntryStatus = "ENTRY_STATUS_UNSPECIFIED" | "ENTRY_STATUS_ACTIVE" | "ENTRY_STATUS_WITHDRAWN" | "ENTRY_STATUS_NO_SHOW" | "ENTRY_STATUS_REMOVED" | "ENTRY_STATUS_ELIMINATED";
export type PairingEnding = "PAIRING_ENDING_UNSPECIFIED" | "PAIRING_ENDING_PLAYED" | "PAIRING_ENDING_FORFEIT" | "PAIRING_ENDING_BYE" | "PAIRING_ENDING_NO_RESULT";
export type TournamentFilter = "TOURNAMENT_FILTER_UNSPECIFIED" | "TOURNAMENT_FILTER_FINISHED" | "TOURNAMENT_FILTER_ENTERED" | "TOURNAMENT_FILTER_OWN";
/** What an organiser chooses. */
export interface TournamentTerms {
    /** 1 to 60 characters. */
    name: string;
    /** Unspecified means Swiss. */
    format: TournamentFormat;
    /** The board and clocks of every game. */
    setup: Setup;
    /** For a Swiss, 1 to 15. Zero, which the other formats need, leaves it to the number of players at the start. */
    roundCount: number;
    /** When it starts by itself, within 30 days. Unset means when the organiser starts it, within 7 days. */
    startTime?: string;
    /** The time between one round's last result and the next round, up to a day. Unset means 30 seconds. */
    pause?: string;
    /** The most players. Zero means the limit: 32 in a round robin, and otherwise 128, or 512 for an operator. */
    maxPlayers: number;
    /** Whether its games move ratings. Only an operator may ask for that, on a board that is rated. */
    rated: boolean;
    /** Whether it is kept off the public lists, so that only those who are given its id find it. */
    unlisted: boolean;
}
/** A tournament as it stands. */
export interface Tournament {
    /** Its id. */
    tournamentId: string;
    /** With the defaults filled in. Once it has started, `round_count` and `start_time` are the real ones. */
    terms: TournamentTerms;
    /** The player who created it. Empty if an operator did. */
    organiserId: string;
    /** How far it has got. */
    status: TournamentStatus;
    /** The last round that has been paired, or 0. */
    round: number;
    /** How many players are in its standings. */
    playerCount: number;
    /** When the next round will be paired. Set only between rounds. */
    nextRoundTime: string;
    /** When it was created. */
    createTime: string;
    /** Set once it is finished or cancelled. */
    endTime?: string;
    /** A sentence for the players, if it was cancelled. */
    cancelReason: string;
    /** Whether a new player could join now. */
    takesEntries: boolean;
}
/** One player's row of the standings. */
export interface TournamentStanding {
    /** From 1. Players who are level on every tie-break share a rank. */
    rank: number;
    /** The player. */
    playerId: string;
    /** One for each win, forfeit by an opponent, and bye. A round robin's bye scores nothing. */
    points: number;
    /** Games played and won. */
    wins: number;
    /** Games played and lost. */
    losses: number;
    /** In a Swiss, the sum of the opponents' points. */
    buchholz: number;
    /** In a Swiss or a round robin, the sum of the beaten opponents' points. */
    sonnebornBerger: number;
    /** Wins against the players who are still level when this tie-break is reached, if they have all met. */
    directEncounter: number;
    /** From 1, by the rating at entry and then by lot. */
    seed: number;
    /** Whether the player is still in. */
    status: EntryStatus;
}
/** One board of a round. */
export interface TournamentPairing {
    /** From 1. */
    round: number;
    /** Who joins top and bottom, or has the bye. */
    topBottomPlayerId: string;
    /** Who joins left and right. Empty for a bye. */
    leftRightPlayerId: string;
    /** Empty until the game has started, and if the pairing needs none. */
    gameId: string;
    /** Unspecified until the result is known. */
    ending: PairingEnding;
    /** Empty if there is none. */
    winnerId: string;
    /** Whether an operator has voided the game, so that it scores for nobody. */
    voided: boolean;
}
/** Asks for a new tournament. */
export interface CreateTournamentRequest {
    /** Any unique text of up to 128 characters, such as a UUID. A retry with the same one gets the same tournament. */
    requestId: string;
    /** What it is to be. */
    terms: TournamentTerms;
}
/** The new tournament. */
export interface CreateTournamentResponse {
    /** As it stands. */
    tournament: Tournament;
}
/** Names a tournament. */
export interface GetTournamentRequest {
    /** The tournament. */
    tournamentId: string;
    /** Whose pairings to give. Zero means the last round that has been paired. */
    round: number;
    /** Gives every round's pairings instead. */
    allRounds: boolean;
}
/** A tournament at one moment. */
export interface GetTournamentResponse {
    /** As it stands. */
    tournament: Tournament;
    /** Every player, best first. */
    standings: TournamentStanding[];
    /** By round, and then by board. */
    pairings: TournamentPairing[];
}
/** Asks for a page of tournaments. */
export interface ListTournamentsRequest {
    /** Which. */
    filter: TournamentFilter;
    /** At most this many: 20 if zero, and never more than 200. */
    pageSize: number;
    /** The `next_page_token` of the page before. */
    pageToken: string;
}
/** A page of tournaments. */
export interface ListTournamentsResponse {
    /** Newest first. */
    tournaments: Tournament[];
    /** Empty on the last page. */
    nextPageToken: string;
}
/** Names a tournament to enter. */
export interface JoinTournamentRequest {
    /** The tournament. */
    tournamentId: string;
}
/** The caller is in. */
export interface JoinTournamentResponse {
    /** As it stands. */
    tournament: Tournament;
}
/** Names a player to take out. */
export interface WithdrawFromTournamentRequest {
    /** The tournament. */
    tournamentId: string;
    /** Empty means the caller. The organiser or an operator may name another player, who then cannot join again. */
    playerId: string;
}
/** The player is out. */
export interface WithdrawFromTournamentResponse {
    /** As it stands. */
    tournament: Tournament;
}
/** Names a tournament to start. */
export interface StartTournamentRequest {
    /** The tournament. It needs two players. */
    tournamentId: string;
}
/** It has started, and its first round follows at once. */
export interface StartTournamentResponse {
    /** As it stands. */
    tournament: Tournament;
}
/** Names a tournament to cancel. */
export interface CancelTournamentRequest {
    /** The tournament. */
    tournamentId: string;
}
/** It is cancelled. Games in play go on. */
export interface CancelTournamentResponse {
    /** As it stands. */
    tournament: Tournament;
}
export interface Calls {
    "AccountService/GetSignInOptions": {
        request: Request<GetSignInOptionsRequest>;
        response: GetSignInOptionsResponse;
    };
    "AccountService/SignInAsGuest": {
        request: Request<SignInAsGuestRequest>;
        response: SignInAsGuestResponse;
    };
    "AccountService/Register": {
        request: Request<RegisterRequest>;
        response: RegisterResponse;
    };
    "AccountService/SignIn": {
        request: Request<SignInRequest>;
        response: SignInResponse;
    };
    "AccountService/SignInWithOpenId": {
        request: Request<SignInWithOpenIdRequest>;
        response: SignInWithOpenIdResponse;
    };
    "AccountService/ChangePassword": {
        request: Request<ChangePasswordRequest>;
        response: ChangePasswordResponse;
    };
    "AccountService/RecoverAccount": {
        request: Request<RecoverAccountRequest>;
        response: RecoverAccountResponse;
    };
    "AccountService/Rename": {
        request: Request<RenameRequest>;
        response: RenameResponse;
    };
    "AccountService/GetAccount": {
        request: Request<GetAccountRequest>;
        response: GetAccountResponse;
    };
    "AccountService/DeleteAccount": {
        request: Request<DeleteAccountRequest>;
        response: DeleteAccountResponse;
    };
    "AccountService/RefreshTokens": {
        request: Request<RefreshTokensRequest>;
        response: RefreshTokensResponse;
    };
    "AccountService/SignOut": {
        request: Request<SignOutRequest>;
        response: SignOutResponse;
    };
    "AccountService/GetPlayer": {
        request: Request<GetPlayerRequest>;
        response: GetPlayerResponse;
    };
    "AccountService/BatchGetPlayers": {
        request: Request<BatchGetPlayersRequest>;
        response: BatchGetPlayersResponse;
    };
    "GameService/ListVariants": {
        request: Request<ListVariantsRequest>;
        response: ListVariantsResponse;
    };
    "GameService/StartZenGame": {
        request: Request<StartZenGameRequest>;
        response: StartZenGameResponse;
    };
    "GameService/MakeMove": {
        request: Request<MakeMoveRequest>;
        response: MakeMoveResponse;
    };
    "GameService/Resign": {
        request: Request<ResignRequest>;
        response: ResignResponse;
    };
    "GameService/GetGame": {
        request: Request<GetGameRequest>;
        response: GetGameResponse;
    };
    "GameService/ListGames": {
        request: Request<ListGamesRequest>;
        response: ListGamesResponse;
    };
    "GameService/ListLiveGames": {
        request: Request<ListLiveGamesRequest>;
        response: ListLiveGamesResponse;
    };
    "GameService/ReadLog": {
        request: Request<ReadLogRequest>;
        response: ReadLogResponse;
    };
    "GameService/ExportGame": {
        request: Request<ExportGameRequest>;
        response: ExportGameResponse;
    };
    "GameService/ListLogKeys": {
        request: Request<ListLogKeysRequest>;
        response: ListLogKeysResponse;
    };
    "BotService/AnalysePosition": {
        request: Request<AnalysePositionRequest>;
        response: AnalysePositionResponse;
    };
    "BotService/ChooseMove": {
        request: Request<ChooseMoveRequest>;
        response: ChooseMoveResponse;
    };
    "BotService/ReplayGame": {
        request: Request<ReplayGameRequest>;
        response: ReplayGameResponse;
    };
    "BotService/ReadRecords": {
        request: Request<ReadRecordsRequest>;
        response: ReadRecordsResponse;
    };
    "BotService/GetPuzzle": {
        request: Request<GetPuzzleRequest>;
        response: GetPuzzleResponse;
    };
    "ClockService/GetClock": {
        request: Request<GetClockRequest>;
        response: GetClockResponse;
    };
    "ClockService/GetServerTime": {
        request: Request<GetServerTimeRequest>;
        response: GetServerTimeResponse;
    };
    "LedgerService/ReadLedgerFile": {
        request: Request<ReadLedgerFileRequest>;
        response: ReadLedgerFileResponse;
    };
    "MatchmakerService/GetRematchOffer": {
        request: Request<GetRematchOfferRequest>;
        response: GetRematchOfferResponse;
    };
    "MatchmakerService/CancelSeek": {
        request: Request<CancelSeekRequest>;
        response: CancelSeekResponse;
    };
    "MatchmakerService/GetChallenge": {
        request: Request<GetChallengeRequest>;
        response: GetChallengeResponse;
    };
    "MatchmakerService/AcceptChallenge": {
        request: Request<AcceptChallengeRequest>;
        response: AcceptChallengeResponse;
    };
    "MatchmakerService/DeclineChallenge": {
        request: Request<DeclineChallengeRequest>;
        response: DeclineChallengeResponse;
    };
    "MatchmakerService/AnnounceBot": {
        request: Request<AnnounceBotRequest>;
        response: AnnounceBotResponse;
    };
    "MatchmakerService/ListBots": {
        request: Request<ListBotsRequest>;
        response: ListBotsResponse;
    };
    "MatchmakerService/ListPools": {
        request: Request<ListPoolsRequest>;
        response: ListPoolsResponse;
    };
    "RatingService/GetRatings": {
        request: Request<GetRatingsRequest>;
        response: GetRatingsResponse;
    };
    "RatingService/ListRatingChanges": {
        request: Request<ListRatingChangesRequest>;
        response: ListRatingChangesResponse;
    };
    "RatingService/GetGameRatings": {
        request: Request<GetGameRatingsRequest>;
        response: GetGameRatingsResponse;
    };
    "RatingService/ListStandings": {
        request: Request<ListStandingsRequest>;
        response: ListStandingsResponse;
    };
    "ReportService/CreateReport": {
        request: Request<CreateReportRequest>;
        response: CreateReportResponse;
    };
    "SiteService/SignInPlayer": {
        request: Request<SignInPlayerRequest>;
        response: SignInPlayerResponse;
    };
    "SiteService/SignOutPlayer": {
        request: Request<SignOutPlayerRequest>;
        response: SignOutPlayerResponse;
    };
    "SiteService/BanPlayer": {
        request: Request<BanPlayerRequest>;
        response: BanPlayerResponse;
    };
    "SiteService/ErasePlayer": {
        request: Request<ErasePlayerRequest>;
        response: ErasePlayerResponse;
    };
    "SiteService/CreateGame": {
        request: Request<SiteServiceCreateGameRequest>;
        response: SiteServiceCreateGameResponse;
    };
    "SiteService/AbortGame": {
        request: Request<SiteServiceAbortGameRequest>;
        response: SiteServiceAbortGameResponse;
    };
    "SiteService/ListResults": {
        request: Request<ListResultsRequest>;
        response: ListResultsResponse;
    };
    "TournamentService/CreateTournament": {
        request: Request<CreateTournamentRequest>;
        response: CreateTournamentResponse;
    };
    "TournamentService/GetTournament": {
        request: Request<GetTournamentRequest>;
        response: GetTournamentResponse;
    };
    "TournamentService/ListTournaments": {
        request: Request<ListTournamentsRequest>;
        response: ListTournamentsResponse;
    };
    "TournamentService/JoinTournament": {
        request: Request<JoinTournamentRequest>;
        response: JoinTournamentResponse;
    };
    "TournamentService/WithdrawFromTournament": {
        request: Request<WithdrawFromTournamentRequest>;
        response: WithdrawFromTournamentResponse;
    };
    "TournamentService/StartTournament": {
        request: Request<StartTournamentRequest>;
        response: StartTournamentResponse;
    };
    "TournamentService/CancelTournament": {
        request: Request<CancelTournamentRequest>;
        response: CancelTournamentResponse;
    };
}
export interface Streams {
    "GameService/WatchGame": {
        request: Request<WatchGameRequest>;
        response: WatchGameResponse;
    };
    "GameService/Play": {
        request: Request<PlayRequest>;
        response: PlayResponse;
    };
    "BotService/ReviewGame": {
        request: Request<ReviewGameRequest>;
        response: ReviewGameResponse;
    };
    "MatchmakerService/Seek": {
        request: Request<SeekRequest>;
        response: SeekResponse;
    };
    "MatchmakerService/Challenge": {
        request: Request<ChallengeRequest>;
        response: ChallengeResponse;
    };
    "MatchmakerService/Rematch": {
        request: Request<RematchRequest>;
        response: RematchResponse;
    };
    "MatchmakerService/WatchChallenges": {
        request: Request<WatchChallengesRequest>;
        response: WatchChallengesResponse;
    };
}
/** The calls that are made without a token. */
export declare const OPEN_CALLS: Record<string, "always" | "optionally" | undefined>;
export declare const WITH_REQUEST_ID: string[];
