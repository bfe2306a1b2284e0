# Your own PostgreSQL and Redis, named in the secrets. Set the image and the Gateway's class below.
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
  - {name: t3hex, newName: registry.example/t3hex, newTag: 0.1.0}
patches:
  - target: {kind: Gateway}
    patch: |
      - {op: replace, path: /spec/gatewayClassName, value: example}
configMapGenerator:
  - name: t3hex-settings
    behavior: merge
    literals:
      - T3HEX_REDIS_CLUSTER=false
