apiVersion: v1
kind: Namespace
metadata:
  name: t3hex
  labels:
    pod-security.kubernetes.io/enforce: restricted
    # `enforce` looks only at Pods. This also checks a workload's template when it is applied.
    pod-security.kubernetes.io/warn: restricted
