# Cilium's proxy is not a pod. Its traffic has the identity `ingress`, which no NetworkPolicy can select.
apiVersion: cilium.io/v2
kind: CiliumNetworkPolicy
metadata:
  name: routed-by-cilium
spec:
  endpointSelector:
    matchLabels: {app.kubernetes.io/name: gateway}
  ingress:
    - fromEntities: [ingress]
      toPorts:
        - ports: [{port: "7733", protocol: TCP}, {port: "8733", protocol: TCP}]
  # The gateways' calls to the public addresses go through that proxy, and so come back to a gateway.
  egress:
    - toEntities: [ingress]
    - toEndpoints:
        - matchLabels: {app.kubernetes.io/name: gateway}
      toPorts:
        - ports: [{port: "7733", protocol: TCP}, {port: "8733", protocol: TCP}]
