"""Converts a tournament's values to and from the API's messages."""

from t3hex.tournaments.crosstable import Crosstable, Ending, Format, Pairing
from t3hex.tournaments.standings import Standing
from t3hex.v1 import tournament_pb2 as pb

FORMAT_CODES = {format: pb.TournamentFormat.Value(f"TOURNAMENT_FORMAT_{format.name}") for format in Format}
FORMATS_BY_CODE = {code: format for format, code in FORMAT_CODES.items()}
_ENDING_CODES = {ending: pb.PairingEnding.Value(f"PAIRING_ENDING_{ending.name}") for ending in Ending}
_ENDINGS_BY_CODE = {code: ending for ending, code in _ENDING_CODES.items()}


def encode_pairing(pairing: Pairing) -> pb.TournamentPairing:
    return pb.TournamentPairing(
        round=pairing.round,
        top_bottom_player_id=pairing.players[0],
        left_right_player_id=pairing.players[1],
        game_id=pairing.game_id,
        ending=_ENDING_CODES[pairing.ending] if pairing.ending else pb.PAIRING_ENDING_UNSPECIFIED,
        winner_id=pairing.winner,
        voided=pairing.voided,
    )


def decode_pairing(message: pb.TournamentPairing) -> Pairing:
    players, ending = (message.top_bottom_player_id, message.left_right_player_id), message.ending
    return Pairing(
        message.round,
        players,
        _ENDINGS_BY_CODE.get(ending),
        message.winner_id,
        message.game_id,
        message.voided,
    )


def decode_standing(message: pb.TournamentStanding) -> Standing:
    return Standing(*(getattr(message, name) for name in Standing._fields))


def crosstable_in(view: pb.GetTournamentResponse) -> Crosstable:
    """Reads the answer to a `GetTournament` with `all_rounds`."""
    rows = sorted(view.standings, key=lambda row: row.seed)
    return Crosstable(
        FORMATS_BY_CODE[view.tournament.terms.format],
        [row.player_id for row in rows],
        list(map(decode_pairing, view.pairings)),
        frozenset(row.player_id for row in rows if row.status != pb.ENTRY_STATUS_ACTIVE),
    )
