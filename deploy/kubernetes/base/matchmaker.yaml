apiVersion: apps/v1
kind: Deployment
metadata:
  name: matchmaker
  labels:
    app.kubernetes.io/name: matchmaker
    app.kubernetes.io/component: service
spec:
  replicas: 2
  selector:
    matchLabels:
      app.kubernetes.io/name: matchmaker
  template:
    metadata:
      labels:
        app.kubernetes.io/name: matchmaker
    spec:
      containers:
        - name: service
          args: [t3hex, serve, matchmaker]
          envFrom:
            - configMapRef: {name: t3hex-settings}
            - secretRef: {name: t3hex-trusted}
            - secretRef: {name: t3hex-matchmaker}
          resources:
            requests: {cpu: 100m, memory: 128Mi}
            limits: {cpu: "2", memory: 512Mi}
---
apiVersion: v1
kind: Service
metadata:
  name: matchmaker
spec:
  clusterIP: None
  selector:
    app.kubernetes.io/name: matchmaker
  ports:
    - {name: grpc, port: 7733, targetPort: grpc}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: matchmaker
spec:
  maxUnavailable: 1
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels:
      app.kubernetes.io/name: matchmaker
