"""What every service needs: settings, logging, PostgreSQL, streams, tokens and a gRPC server."""
