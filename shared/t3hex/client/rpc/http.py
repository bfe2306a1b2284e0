"""The HTTP client for a server's web port."""

import pyqwest

from t3hex.client.rpc.transport import root_certificates


def http_client(*, follow_redirects: bool = True) -> pyqwest.Client:
    """It checks a certificate as a browser would, or against `T3HEX_TLS_CA` too if that is set."""
    transport = pyqwest.HTTPTransport(
        tls_ca_cert=root_certificates(),
        tls_include_system_certs=True,
        use_system_dns=True,
        enable_otel=False,
        follow_redirects=follow_redirects,
    )
    return pyqwest.Client(transport)
