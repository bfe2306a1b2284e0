apiVersion: apps/v1
kind: Deployment
metadata:
  name: gateway
  labels:
    app.kubernetes.io/name: gateway
    app.kubernetes.io/component: service
spec:
  replicas: 2
  selector:
    matchLabels:
      app.kubernetes.io/name: gateway
  template:
    metadata:
      labels:
        app.kubernetes.io/name: gateway
    spec:
      containers:
        - name: service
          args: [t3hex, serve, gateway]
          ports:
            - {name: web, containerPort: 8733}
          envFrom:
            - configMapRef: {name: t3hex-settings}
            - secretRef: {name: t3hex-trusted}
            - secretRef: {name: t3hex-gateway}
          resources:
            requests: {cpu: 500m, memory: 256Mi}
            limits: {cpu: "2", memory: 1Gi}
---
apiVersion: v1
kind: Service
metadata:
  name: gateway
spec:
  clusterIP: None
  selector:
    app.kubernetes.io/name: gateway
  ports:
    - {name: grpc, port: 7733, targetPort: grpc}
    - {name: web, port: 8733, targetPort: web}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: gateway
spec:
  maxUnavailable: 1
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels:
      app.kubernetes.io/name: gateway
