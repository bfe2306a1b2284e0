"""The tournament service: tournaments, their entries, rounds and standings."""
