apiVersion: apps/v1
kind: Deployment
metadata:
  name: account
  labels:
    app.kubernetes.io/name: account
    app.kubernetes.io/component: service
spec:
  selector:
    matchLabels:
      app.kubernetes.io/name: account
  template:
    metadata:
      labels:
        app.kubernetes.io/name: account
    spec:
      containers:
        - name: service
          args: [t3hex, serve, account]
          envFrom:
            - configMapRef: {name: t3hex-settings}
            - secretRef: {name: t3hex-trusted}
            - secretRef: {name: t3hex-account}
          resources:
            requests: {cpu: 250m, memory: 256Mi}
            limits: {cpu: "2", memory: 384Mi}
---
apiVersion: v1
kind: Service
metadata:
  name: account
spec:
  clusterIP: None
  selector:
    app.kubernetes.io/name: account
  ports:
    - {name: grpc, port: 7733, targetPort: grpc}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: account
spec:
  maxUnavailable: 1
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels:
      app.kubernetes.io/name: account
---
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata:
  name: account
spec:
  scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: account}
  minReplicas: 2
  maxReplicas: 4
  metrics:
    - type: Resource
      resource:
        name: cpu
        target: {type: Utilization, averageUtilization: 100}
