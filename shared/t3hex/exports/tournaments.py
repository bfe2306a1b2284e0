"""The line that heads a tournament's export: its terms, its pairings and the standings that the server gave."""

import json
from typing import Any

from google.protobuf import json_format

from t3hex.refusals import Reason, Refusal
from t3hex.v1.tournament_pb2 import GetTournamentResponse

KIND = "tournament"


def write_tournament(view: GetTournamentResponse) -> str:
    return json.dumps(json_format.MessageToDict(view, preserving_proto_field_name=True)) + "\n"


def tournament_in(fields: dict[str, Any]) -> GetTournamentResponse:
    try:
        return json_format.ParseDict(fields, GetTournamentResponse(), ignore_unknown_fields=True)
    except json_format.ParseError as error:
        cause = str(error).splitlines()[0][:200]
        raise Refusal(Reason.BAD_RECORD, f"The tournament's line is damaged: {cause}") from None
