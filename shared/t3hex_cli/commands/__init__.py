"""The subcommands. Each reads its options, delegates, and prints."""
