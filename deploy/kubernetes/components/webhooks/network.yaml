apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: out-to-webhooks
spec:
  podSelector:
    matchLabels: {app.kubernetes.io/name: game}
  policyTypes: [Egress]
  egress:
    - ports: [{port: 443}]
