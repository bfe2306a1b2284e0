"""The gRPC plumbing under the client: channels, retries and the `Play` stream."""
