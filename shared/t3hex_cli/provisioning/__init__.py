"""The secrets of a new deployment on Kubernetes, under Compose or by hand."""
