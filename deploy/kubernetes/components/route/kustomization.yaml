# The way in for players: TLS ends at the Gateway, and each public service is routed to its owner.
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
      - T3HEX_WEB_PROXY_HOPS=1
