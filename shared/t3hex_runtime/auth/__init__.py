"""Who is calling, the secret keys, and the audit log of what operators do."""
