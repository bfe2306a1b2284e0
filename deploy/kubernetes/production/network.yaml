# The servers' addresses are in the secrets, so only their ports are known here.
# Narrow each rule with `to: [{ipBlock: {cidr: ...}}]`.
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: out-to-postgres
spec:
  podSelector:
    matchExpressions:
      - key: app.kubernetes.io/name
        operator: In
        values: [account, game, matchmaker, rating, tournament]
  policyTypes: [Egress]
  egress:
    - ports: [{port: 5432}]
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: out-to-redis
spec:
  podSelector:
    matchExpressions:
      - key: app.kubernetes.io/name
        operator: In
        values: [bot, clock, game, rating]
  policyTypes: [Egress]
  egress:
    - ports: [{port: 6379}]
