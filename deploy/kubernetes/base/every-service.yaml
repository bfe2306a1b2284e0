# What the services' Deployments share.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: every-service
spec:
  # Longer than a cached DNS answer lasts, so that a caller always knows of a replica that is still there.
  minReadySeconds: 35
  strategy:
    rollingUpdate: {maxSurge: 1, maxUnavailable: 0}
  template:
    metadata:
      labels:
        app.kubernetes.io/component: service
    spec:
      automountServiceAccountToken: false
      enableServiceLinks: false
      terminationGracePeriodSeconds: 30
      securityContext:
        runAsNonRoot: true
        runAsUser: 10001
        runAsGroup: 10001
        seccompProfile: {type: RuntimeDefault}
      # pod-template-hash narrows the selector to one release of one service.
      topologySpreadConstraints:
        - topologyKey: kubernetes.io/hostname
          maxSkew: 1
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels: {app.kubernetes.io/component: service}
          matchLabelKeys: [pod-template-hash]
        - topologyKey: topology.kubernetes.io/zone
          maxSkew: 1
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels: {app.kubernetes.io/component: service}
          matchLabelKeys: [pod-template-hash]
      containers:
        - name: service
          image: t3hex
          ports:
            - {name: grpc, containerPort: 7733}
            - {name: health, containerPort: 7734}
            - {name: metrics, containerPort: 9464}
          # A service listens only once its schema is migrated. Ten minutes allow for a long migration.
          startupProbe:
            grpc: {port: 7734, service: liveness}
            periodSeconds: 2
            failureThreshold: 300
          readinessProbe:
            grpc: {port: 7734}
            periodSeconds: 5
            timeoutSeconds: 3
            failureThreshold: 2
          livenessProbe:
            grpc: {port: 7734, service: liveness}
            periodSeconds: 10
            timeoutSeconds: 5
            failureThreshold: 3
          # Time for the route and DNS to drop this pod before it stops taking calls.
          lifecycle:
            preStop:
              sleep: {seconds: 5}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          volumeMounts:
            - {name: tmp, mountPath: /tmp}
      volumes:
        - name: tmp
          emptyDir: {sizeLimit: 256Mi}
