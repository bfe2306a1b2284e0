"""Generated from proto/t3hex/v1 by `make proto`. Do not edit the files in this folder."""
