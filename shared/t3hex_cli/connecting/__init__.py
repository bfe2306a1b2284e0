"""`t3hex connect`: a GTP engine that plays on a server as a bot account."""
