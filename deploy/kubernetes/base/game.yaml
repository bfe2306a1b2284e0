apiVersion: apps/v1
kind: Deployment
metadata:
  name: game
  labels:
    app.kubernetes.io/name: game
    app.kubernetes.io/component: service
spec:
  selector:
    matchLabels:
      app.kubernetes.io/name: game
  template:
    metadata:
      labels:
        app.kubernetes.io/name: game
    spec:
      containers:
        - name: service
          args: [t3hex, serve, game]
          envFrom:
            - configMapRef: {name: t3hex-settings}
            - secretRef: {name: t3hex-trusted}
            - secretRef: {name: t3hex-game}
          resources:
            requests: {cpu: 500m, memory: 512Mi}
            limits: {cpu: "2", memory: 1Gi}
---
apiVersion: v1
kind: Service
metadata:
  name: game
spec:
  clusterIP: None
  selector:
    app.kubernetes.io/name: game
  ports:
    - {name: grpc, port: 7733, targetPort: grpc}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: game
spec:
  maxUnavailable: 1
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels:
      app.kubernetes.io/name: game
---
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata:
  name: game
spec:
  scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: game}
  minReplicas: 2
  maxReplicas: 8
  metrics:
    - type: Resource
      resource:
        name: cpu
        target: {type: Utilization, averageUtilization: 100}
