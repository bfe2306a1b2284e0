"""The gRPC server and client plumbing that every service shares."""
