# The way in for players: TLS ends at the Gateway, and every public call goes to t3hex's gateways.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
resources:
  - route.yaml
  - backends.yaml
  - network.yaml
  - web.yaml
configMapGenerator:
  - name: t3hex-settings
    behavior: merge
    literals:
      - T3HEX_PROXY_HOPS=2
      - T3HEX_WEB_PROXY_HOPS=1
