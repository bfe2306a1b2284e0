"""Runs the whole stack on one machine: PostgreSQL, Redis and the services, as child processes."""

import os

# Starting PostgreSQL under another user takes a real fork. gRPC's fork support would restart its threads in
# the child, which can crash there before it reaches exec.
os.environ["GRPC_ENABLE_FORK_SUPPORT"] = "0"
