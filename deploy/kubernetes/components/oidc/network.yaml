apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: out-to-issuer
spec:
  podSelector:
    matchLabels: {app.kubernetes.io/name: account}
  policyTypes: [Egress]
  egress:
    - ports: [{port: 443}]
