"""The gRPC handlers, and the queries that only they use."""
