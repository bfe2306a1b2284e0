import json

import pytest

from t3hex.audit import Finding
from t3hex.audit.files import FileAudit
from t3hex.exports.keys import write_keys
from t3hex.exports.logs import write_log
from t3hex.ledger import files
from t3hex.ledger.entries import LedgerEntry
from t3hex.ledger.notes import TreeHead
from t3hex.ledger.tree import Tile
from t3hex.log.seals import PrivateKey
from tests.auditor.verifier import SEALED, UNSOUND, verify
from tests.support.calls import refused
from tests.support.games import KEY, SOLDIERS_WIN, LocalGame
from tests.support.ledgers import PlainLedger, root_of


def numbered(count):
    return PlainLedger(b"entry %d" % number for number in range(count))


@pytest.mark.parametrize("size", [1, 2, 3, 7, 255, 256, 257, 513, 65_536, 66_051])
async def test_proofs_from_tiles_lead_to_the_root_that_the_definition_gives(size):
    plain = numbered(size)
    copy = await plain.copied_to(await numbered(size // 3).copied_to())
    for index in {0, 1, 254, 255, 256, 65_535, 65_536, size // 2, size - 2, size - 1} & set(range(size)):
        assert copy.proof(index).checked([KEY.public]) == (plain.head, root_of(plain.entries[: index + 1]))


async def test_a_copy_takes_only_a_tree_that_extends_it():
    copy = await numbered(300).copied_to()
    forked = PlainLedger([b"other", *numbered(400).entries[1:]])
    for other in (forked, numbered(299), PlainLedger(forked.entries[:300])):
        assert not await copy.extend(other.head, other.fetch)
    assert [copy.extends(each.head) for each in (numbered(0), numbered(77), numbered(301), forked)] == [
        1,
        1,
        0,
        0,
    ]
    assert (await numbered(600).copied_to(copy)).size == 600


def test_paths_are_spelt_in_one_way():
    assert files.path_of(Tile(2, 1_234_067, 8)) == "tile/2/x001/x234/067.p/8"
    assert files.tile_at("tile/entries/x001/000") == (Tile(0, 1000, 256), files.ENTRIES)
    wrong = [
        "tile/0/0",
        "tile/00/000",
        "tile/0/x000/001",
        "logs/000.p/0",
        "logs/000.p/256",
        "logs/000.p/07",
        "../keys",
    ]
    assert not any(map(files.tile_at, wrong))


def test_a_checkpoint_needs_one_trusted_key_and_no_false_signature():
    other = PrivateKey(bytes(32))
    note = TreeHead.signed("t3hex/test", 5, bytes(32), [other, KEY]).note
    assert TreeHead.read(note, [KEY.public]).size == 5
    with refused("BAD_RECORD", "false signature"):
        TreeHead.read(note.replace("\n5\n", "\n6\n"), [KEY.public])
    with refused("BAD_RECORD", "none of the trusted keys"):
        TreeHead.read(note, [PrivateKey(b"x" * 32).public])


async def test_both_verifiers_check_the_proof_in_an_export():
    game = LocalGame().play(*SOLDIERS_WIN)
    seal = LedgerEntry("seal", game.log.game_id, game.now, game.log.last_hash.hex())
    copy = await PlainLedger(
        [*numbered(5).entries, bytes(seal), bytes(seal._replace(detail="00"))]
    ).copied_to()
    proof, log = copy.proof(5), write_log(game.log.entries)

    def findings(fields):
        text = log + json.dumps(fields)
        [(_, verdict)] = FileAudit([text.encode()], [KEY.public])
        return verdict.finding, verdict.ledger_index, verify(text, write_keys([KEY.public]))[0]

    assert findings(proof.fields()) == (Finding.SOUND, 5, SEALED)
    for false in (
        copy.proof(6).fields(),
        proof._replace(position=4).fields(),
        proof._replace(position=-1).fields(),
        proof._replace(hashes=proof.hashes[1:]).fields(),
        proof._replace(checkpoint=numbered(7).head.note).fields(),
        proof.fields() | {"proof": [7]},
    ):
        assert findings(false) == (Finding.BROKEN, None, UNSOUND)
