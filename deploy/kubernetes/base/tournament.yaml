apiVersion: apps/v1
kind: Deployment
metadata:
  name: tournament
  labels:
    app.kubernetes.io/name: tournament
    app.kubernetes.io/component: service
spec:
  replicas: 2
  selector:
    matchLabels:
      app.kubernetes.io/name: tournament
  template:
    metadata:
      labels:
        app.kubernetes.io/name: tournament
    spec:
      containers:
        - name: service
          args: [t3hex, serve, tournament]
          envFrom:
            - configMapRef: {name: t3hex-settings}
            - secretRef: {name: t3hex-trusted}
            - secretRef: {name: t3hex-tournament}
          resources:
            requests: {cpu: 100m, memory: 128Mi}
            limits: {cpu: "2", memory: 512Mi}
---
apiVersion: v1
kind: Service
metadata:
  name: tournament
spec:
  clusterIP: None
  selector:
    app.kubernetes.io/name: tournament
  ports:
    - {name: grpc, port: 7733, targetPort: grpc}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: tournament
spec:
  maxUnavailable: 1
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels:
      app.kubernetes.io/name: tournament
