"""The ledger: one append-only Merkle tree of every game's start, seal and void ruling."""
