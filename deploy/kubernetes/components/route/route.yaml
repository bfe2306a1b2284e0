apiVersion: gateway.networking.k8s.io/v1
kind: Gateway
metadata:
  name: t3hex
spec:
  gatewayClassName: set-by-the-overlay
  # One listener serves both routes. Given two that share a certificate, Envoy Gateway turns HTTP/2 off.
  listeners:
    - name: https
      protocol: HTTPS
      port: 443
      tls:
        mode: Terminate
        certificateRefs: [{name: t3hex-public-tls}]
---
# Every rule names its services, so operators' and internal calls match none.
apiVersion: gateway.networking.k8s.io/v1
kind: GRPCRoute
metadata:
  name: t3hex
spec:
  parentRefs: [{name: t3hex}]
  hostnames: [grpc.set-by-the-overlay.example]
  rules:
    - matches:
        - method: {service: t3hex.v1.AccountService}
      backendRefs: [{name: account-routed, port: 7733}]
    - matches:
        - method: {service: t3hex.v1.BotService}
      backendRefs: [{name: bot-routed, port: 7733}]
    - matches:
        - method: {service: t3hex.v1.ClockService}
      backendRefs: [{name: clock-routed, port: 7733}]
    - matches:
        - method: {service: t3hex.v1.GameService}
      backendRefs: [{name: game-routed, port: 7733}]
    - matches:
        - method: {service: t3hex.v1.MatchmakerService}
      backendRefs: [{name: matchmaker-routed, port: 7733}]
    - matches:
        - method: {service: t3hex.v1.RatingService}
      backendRefs: [{name: rating-routed, port: 7733}]
    - matches:
        - method: {service: grpc.health.v1.Health}
        - method: {service: grpc.reflection.v1alpha.ServerReflection}
      backendRefs: [{name: gateway-routed, port: 7733}]
