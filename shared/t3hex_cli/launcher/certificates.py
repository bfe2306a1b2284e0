"""Checks a certificate before anything is started with it, by a TLS handshake in memory."""

import ssl
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from t3hex_runtime.errors import StartError

_HANDSHAKE_ROUNDS = 2


class Certificate(NamedTuple):
    chain: Path
    key: Path

    def fault_for(self, host: str, authority: Path | None) -> str | None:
        """Why a client of `host` would refuse it, trusting only that file, or the usual authorities if None."""
        server = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        try:
            server.load_cert_chain(self.chain, self.key, password="")
            client = ssl.create_default_context(cafile=authority)
        except OSError as error:
            raise StartError(
                f"{self.chain} and {self.key} must be a PEM certificate and its key, with no passphrase: {error}."
            ) from None
        client.verify_flags = ssl.VERIFY_X509_PARTIAL_CHAIN
        inward, outward = ssl.MemoryBIO(), ssl.MemoryBIO()
        ends = (
            client.wrap_bio(outward, inward, server_hostname=host.strip("[]")),
            server.wrap_bio(inward, outward, server_side=True),
        )
        try:
            for end in ends * _HANDSHAKE_ROUNDS:
                with suppress(ssl.SSLWantReadError):
                    end.do_handshake()
        except ssl.SSLCertVerificationError as error:
            return error.verify_message.rstrip(".")
        return None
