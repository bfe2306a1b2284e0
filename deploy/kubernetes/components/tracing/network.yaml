apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: out-to-collector
spec:
  podSelector:
    matchLabels: {app.kubernetes.io/component: service}
  policyTypes: [Egress]
  egress:
    - to:
        - namespaceSelector:
            matchLabels: {t3hex/monitoring: "true"}
      ports: [{port: 4317}]
