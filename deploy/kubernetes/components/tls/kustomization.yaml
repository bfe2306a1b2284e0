# TLS on the gRPC ports. It goes after the route component, and needs the Secret t3hex-grpc-tls
# and the ConfigMap t3hex-grpc-ca.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
resources:
  - backend-policies.yaml
configMapGenerator:
  - name: t3hex-settings
    behavior: merge
    literals:
      - T3HEX_TLS_CERT=/etc/t3hex/tls/tls.crt
      - T3HEX_TLS_KEY=/etc/t3hex/tls/tls.key
      - T3HEX_TLS_CA=/etc/t3hex/ca/ca.crt
      - T3HEX_ACCOUNT_ADDRESS=tls://account:7733
      - T3HEX_BOT_ADDRESS=tls://bot:7733
      - T3HEX_CLOCK_ADDRESS=tls://clock:7733
      - T3HEX_GAME_ADDRESS=tls://game:7733
      - T3HEX_MATCHMAKER_ADDRESS=tls://matchmaker:7733
      - T3HEX_RATING_ADDRESS=tls://rating:7733
      - T3HEX_TOURNAMENT_ADDRESS=tls://tournament:7733
      - T3HEX_SERVER=tls://gateway:7733
patches:
  - target: {kind: Deployment, labelSelector: app.kubernetes.io/component=service}
    patch: |
      - op: add
        path: /spec/template/spec/volumes/-
        value: {name: tls, secret: {secretName: t3hex-grpc-tls}}
      - op: add
        path: /spec/template/spec/volumes/-
        value: {name: ca, configMap: {name: t3hex-grpc-ca}}
      - op: add
        path: /spec/template/spec/containers/0/volumeMounts/-
        value: {name: tls, mountPath: /etc/t3hex/tls, readOnly: true}
      - op: add
        path: /spec/template/spec/containers/0/volumeMounts/-
        value: {name: ca, mountPath: /etc/t3hex/ca, readOnly: true}
  - target: {kind: CronJob, name: audit}
    patch: |
      - op: add
        path: /spec/jobTemplate/spec/template/spec/volumes/-
        value: {name: ca, configMap: {name: t3hex-grpc-ca}}
      - op: add
        path: /spec/jobTemplate/spec/template/spec/containers/0/volumeMounts/-
        value: {name: ca, mountPath: /etc/t3hex/ca, readOnly: true}
  - target: {kind: Service, labelSelector: app.kubernetes.io/component=route}
    patch: |
      - {op: remove, path: /spec/ports/0/appProtocol}
