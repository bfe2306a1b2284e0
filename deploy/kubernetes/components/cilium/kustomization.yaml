# For Cilium's own Gateway implementation, beside `route`.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
resources:
  - network.yaml
