"""Proves a result from its log, without trusting the server."""

from t3hex.audit.verdicts import Finding, Verdict, audit_log
from t3hex.log.entries import Entry
from t3hex.log.seals import PublicKey

__all__ = ["Entry", "Finding", "PublicKey", "Verdict", "audit_log"]
