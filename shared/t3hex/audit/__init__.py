"""Proves a result from its log, without trusting the server."""

from t3hex.audit.verdicts import Finding, Verdict, audit_log

__all__ = ["Finding", "Verdict", "audit_log"]
