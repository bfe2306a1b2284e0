"""`t3hex tournament`, and `t3hex admin tournament`."""
