# Your own PostgreSQL and Redis, named in the secrets. Set the image, the Gateway's class and the two hosts below.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: t3hex
resources:
  - ../base
  - network.yaml
components:
  - ../components/route
  # - ../components/tls
  # - ../components/oidc
  # - ../components/tracing
images:
  - {name: t3hex, newName: registry.example/t3hex, newTag: 1.0.0}
patches:
  - target: {kind: Gateway}
    patch: |
      - {op: replace, path: /spec/gatewayClassName, value: example}
  - target: {kind: GRPCRoute}
    patch: |
      - {op: replace, path: /spec/hostnames/0, value: api.example}
  - target: {kind: HTTPRoute}
    patch: |
      - {op: replace, path: /spec/hostnames/0, value: play.example}
configMapGenerator:
  - name: t3hex-settings
    behavior: merge
    literals:
      - T3HEX_REDIS_CLUSTER=false
