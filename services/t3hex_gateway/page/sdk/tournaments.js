/* Generated from clients/typescript by 'make sdk'. Do not edit. */
// A player's tournament games. They come from `game`, so none is missed while the tournament service is away.
export async function* tournamentGames(client, tournamentId, signal) {
    const wanted = (each) => each && ["", each.tournamentId].includes(tournamentId);
    const { playerId } = await client.player();
    const over = new AbortController();
    const until = AbortSignal.any([signal, over.signal]);
    async function* current(subscribe) {
        for await (const answers of client.answersTo(() => ({ subscribe }), until))
            yield answers.at(-1)?.current;
    }
    async function whileEntered() {
        for await (const { tournaments } of current({ enteredTournaments: true }))
            if (!tournaments.some(wanted))
                return true;
    }
    const out = whileEntered().finally(() => over.abort());
    out.catch(() => { }); // It is thrown below.
    const seen = new Set();
    try {
        for await (const { games } of current({ liveGames: { playerId } }))
            for (const game of games) {
                // A game that a failover has lost begins again, under the same id.
                const key = `${game.gameId} ${game.startTime}`;
                if (!wanted(game.tournament) || seen.has(key))
                    continue;
                seen.add(key);
                yield game;
            }
    }
    catch (error) {
        if (!(over.signal.aborted && (await out)))
            throw error;
    }
    finally {
        over.abort();
    }
}
