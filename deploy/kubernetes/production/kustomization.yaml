# Your own PostgreSQL and Redis, named in the secrets. Set the image, the Gateway's class and the two hosts below,
# which each stand twice.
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
      - T3HEX_PUBLIC_GRPC=tls://api.example:443
      - T3HEX_PUBLIC_URL=https://play.example
      - T3HEX_POSTGRES_DISK_GB=100 # The size of your database's disk.
