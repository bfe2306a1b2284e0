# Lets `account` fetch an issuer's keys. Set T3HEX_OIDC_* in the overlay.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
resources:
  - network.yaml
