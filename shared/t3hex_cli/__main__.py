"""`python -m t3hex_cli`, which is how the launcher starts each service."""

from t3hex_cli.main import main

main()
