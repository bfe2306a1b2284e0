# Some implementations run their proxy in a namespace of their own, and some beside the Gateway.
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: into-routed
spec:
  podSelector:
    matchExpressions:
      - key: app.kubernetes.io/name
        operator: In
        values: [account, bot, clock, game, gateway, matchmaker, rating]
  policyTypes: [Ingress]
  ingress:
    - from:
        - namespaceSelector:
            matchLabels: {t3hex/ingress: "true"}
        - podSelector:
            matchLabels: {gateway.networking.k8s.io/gateway-name: t3hex}
      ports: [{port: 7733}]
---
# A proxy beside the Gateway needs ports and a control plane that only its implementation knows.
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: proxy
spec:
  podSelector:
    matchLabels: {gateway.networking.k8s.io/gateway-name: t3hex}
  policyTypes: [Ingress, Egress]
  ingress: [{}]
  egress: [{}]
