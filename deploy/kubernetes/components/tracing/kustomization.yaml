# Lets the services reach a collector in a monitoring namespace. Set T3HEX_OTLP_ENDPOINT in the overlay.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
resources:
  - network.yaml
