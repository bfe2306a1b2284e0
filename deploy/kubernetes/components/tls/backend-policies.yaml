# The route's proxy also speaks TLS to the services, and checks their certificate.
apiVersion: gateway.networking.k8s.io/v1
kind: BackendTLSPolicy
metadata:
  name: account
spec:
  targetRefs: [{group: "", kind: Service, name: account-routed}]
  validation:
    hostname: account
    caCertificateRefs: [{group: "", kind: ConfigMap, name: t3hex-grpc-ca}]
---
apiVersion: gateway.networking.k8s.io/v1
kind: BackendTLSPolicy
metadata:
  name: bot
spec:
  targetRefs: [{group: "", kind: Service, name: bot-routed}]
  validation:
    hostname: bot
    caCertificateRefs: [{group: "", kind: ConfigMap, name: t3hex-grpc-ca}]
---
apiVersion: gateway.networking.k8s.io/v1
kind: BackendTLSPolicy
metadata:
  name: clock
spec:
  targetRefs: [{group: "", kind: Service, name: clock-routed}]
  validation:
    hostname: clock
    caCertificateRefs: [{group: "", kind: ConfigMap, name: t3hex-grpc-ca}]
---
apiVersion: gateway.networking.k8s.io/v1
kind: BackendTLSPolicy
metadata:
  name: game
spec:
  targetRefs: [{group: "", kind: Service, name: game-routed}]
  validation:
    hostname: game
    caCertificateRefs: [{group: "", kind: ConfigMap, name: t3hex-grpc-ca}]
---
apiVersion: gateway.networking.k8s.io/v1
kind: BackendTLSPolicy
metadata:
  name: matchmaker
spec:
  targetRefs: [{group: "", kind: Service, name: matchmaker-routed}]
  validation:
    hostname: matchmaker
    caCertificateRefs: [{group: "", kind: ConfigMap, name: t3hex-grpc-ca}]
---
apiVersion: gateway.networking.k8s.io/v1
kind: BackendTLSPolicy
metadata:
  name: rating
spec:
  targetRefs: [{group: "", kind: Service, name: rating-routed}]
  validation:
    hostname: rating
    caCertificateRefs: [{group: "", kind: ConfigMap, name: t3hex-grpc-ca}]
---
apiVersion: gateway.networking.k8s.io/v1
kind: BackendTLSPolicy
metadata:
  name: gateway
spec:
  targetRefs: [{group: "", kind: Service, name: gateway-routed}]
  validation:
    hostname: gateway
    caCertificateRefs: [{group: "", kind: ConfigMap, name: t3hex-grpc-ca}]
