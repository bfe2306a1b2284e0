/* Generated from clients/typescript by 'make sdk'. Do not edit. */
/** The calls that are made without a token. */
export const OPEN_CALLS = {
    "AccountService/GetSignInOptions": "always",
    "AccountService/SignInAsGuest": "always",
    "AccountService/Register": "optionally",
    "AccountService/SignIn": "always",
    "AccountService/SignInWithOpenId": "optionally",
    "AccountService/ChangePassword": "always",
    "AccountService/RecoverAccount": "always",
    "AccountService/RefreshTokens": "always",
    "AccountService/SignOut": "always",
    "GameService/ListVariants": "always",
    "GameService/ListLogKeys": "always",
    "ClockService/GetServerTime": "always",
    "LedgerService/ReadLedgerFile": "optionally",
    "RatingService/ListStandings": "optionally"
};
export const WITH_REQUEST_ID = [
    "AccountService/SignInAsGuest",
    "AccountService/Register",
    "AccountService/SignIn",
    "AccountService/SignInWithOpenId",
    "AccountService/ChangePassword",
    "AccountService/RecoverAccount",
    "AccountService/RefreshTokens",
    "GameService/StartZenGame",
    "MatchmakerService/Seek",
    "MatchmakerService/Challenge",
    "MatchmakerService/Rematch",
    "MatchmakerService/CancelSeek",
    "SiteService/SignInPlayer",
    "SiteService/CreateGame",
    "TournamentService/CreateTournament"
];
