# Everything in one small cluster, with one replica of each and no backups. Reach it by port-forward.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: t3hex
resources:
  - ../base
  - postgres.yaml
  - redis.yaml
  - network.yaml
images:
  - {name: t3hex, newName: t3hex, newTag: 1.0.0}
patches:
  - target: {kind: Deployment, labelSelector: app.kubernetes.io/component=service}
    patch: |
      - {op: add, path: /spec/replicas, value: 1}
      - {op: replace, path: /spec/template/spec/containers/0/resources/requests/cpu, value: 50m}
  - target: {kind: HorizontalPodAutoscaler}
    patch: |
      $patch: delete
      apiVersion: autoscaling/v2
      kind: HorizontalPodAutoscaler
      metadata: {name: every-autoscaler}
configMapGenerator:
  - name: t3hex-settings
    behavior: merge
    literals:
      - T3HEX_POSTGRES_DISK_GB=5 # The claim in postgres.yaml.
