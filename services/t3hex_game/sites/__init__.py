"""What `game` does for sites: their games, their results, and the webhooks that push those."""
