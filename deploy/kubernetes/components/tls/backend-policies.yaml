# The route's proxy also speaks TLS to the gateways, and checks their certificate.
apiVersion: gateway.networking.k8s.io/v1
kind: BackendTLSPolicy
metadata:
  name: gateway
spec:
  targetRefs: [{group: "", kind: Service, name: gateway-routed}]
  validation:
    hostname: gateway
    caCertificateRefs: [{group: "", kind: ConfigMap, name: t3hex-grpc-ca}]
