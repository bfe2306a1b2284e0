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
# The rule names its services, so operators' calls do not match it.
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
        - method: {service: t3hex.v1.BotService}
        - method: {service: t3hex.v1.ClockService}
        - method: {service: t3hex.v1.GameService}
        - method: {service: t3hex.v1.LedgerService}
        - method: {service: t3hex.v1.MatchmakerService}
        - method: {service: t3hex.v1.RatingService}
        - method: {service: t3hex.v1.ReportService}
        - method: {service: t3hex.v1.SiteService}
        - method: {service: t3hex.v1.TournamentService}
        - method: {service: grpc.health.v1.Health}
        - method: {service: grpc.reflection.v1alpha.ServerReflection}
      backendRefs: [{name: gateway-routed, port: 7733}]
