"""The `t3hex` command."""
