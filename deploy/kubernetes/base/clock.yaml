apiVersion: apps/v1
kind: Deployment
metadata:
  name: clock
  labels:
    app.kubernetes.io/name: clock
    app.kubernetes.io/component: service
spec:
  replicas: 2
  selector:
    matchLabels:
      app.kubernetes.io/name: clock
  template:
    metadata:
      labels:
        app.kubernetes.io/name: clock
    spec:
      containers:
        - name: service
          args: [t3hex, serve, clock]
          envFrom:
            - configMapRef: {name: t3hex-settings}
            - secretRef: {name: t3hex-trusted}
            - secretRef: {name: t3hex-clock}
          resources:
            requests: {cpu: 100m, memory: 128Mi}
            limits: {cpu: "2", memory: 256Mi}
---
apiVersion: v1
kind: Service
metadata:
  name: clock
spec:
  clusterIP: None
  selector:
    app.kubernetes.io/name: clock
  ports:
    - {name: grpc, port: 7733, targetPort: grpc}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: clock
spec:
  maxUnavailable: 1
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels:
      app.kubernetes.io/name: clock
