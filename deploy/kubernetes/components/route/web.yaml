# The page, its WebSocket and the JSON API. The gateway's web port has no operators' or internal calls.
apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
metadata:
  name: t3hex-web
spec:
  parentRefs: [{name: t3hex}]
  # It may not share a host name with the gRPC route.
  hostnames: [page.set-by-the-overlay.example]
  rules:
    - backendRefs: [{name: gateway-routed, port: 8733}]
      timeouts: {request: 0s} # Watches and seeks are long streams.
