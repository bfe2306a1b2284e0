# Some implementations run their proxy in a namespace of their own, and some beside the Gateway.
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: into-routed
spec:
  podSelector:
    matchLabels: {app.kubernetes.io/name: gateway}
  policyTypes: [Ingress]
  ingress:
    - from:
        - namespaceSelector:
            matchLabels: {t3hex/ingress: "true"}
        - podSelector:
            matchLabels: {gateway.networking.k8s.io/gateway-name: t3hex}
      ports: [{port: 7733}, {port: 8733}]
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
---
# The gateways call the public addresses, so that nobody loses on time while the proxy is down. A cluster may send such
# a call straight to the proxy's pod, on a port that only its implementation knows.
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: out-to-public-addresses
spec:
  podSelector:
    matchLabels: {app.kubernetes.io/name: gateway}
  policyTypes: [Egress]
  egress:
    - ports: [{port: 443}]
    - to:
        - namespaceSelector:
            matchLabels: {t3hex/ingress: "true"}
        - podSelector:
            matchLabels: {gateway.networking.k8s.io/gateway-name: t3hex}
