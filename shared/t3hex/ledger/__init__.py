"""The ledger's formats: a Merkle tree as in RFC 6962, with the C2SP tiles, checkpoints and signed notes."""
