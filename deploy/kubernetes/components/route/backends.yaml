# Not every Gateway implementation takes a headless Service as a backend, so the route has its own.
apiVersion: v1
kind: Service
metadata:
  name: account-routed
  labels: {app.kubernetes.io/component: route}
spec:
  selector: {app.kubernetes.io/name: account}
  ports:
    - {name: grpc, port: 7733, targetPort: grpc, appProtocol: kubernetes.io/h2c}
---
apiVersion: v1
kind: Service
metadata:
  name: bot-routed
  labels: {app.kubernetes.io/component: route}
spec:
  selector: {app.kubernetes.io/name: bot}
  ports:
    - {name: grpc, port: 7733, targetPort: grpc, appProtocol: kubernetes.io/h2c}
---
apiVersion: v1
kind: Service
metadata:
  name: clock-routed
  labels: {app.kubernetes.io/component: route}
spec:
  selector: {app.kubernetes.io/name: clock}
  ports:
    - {name: grpc, port: 7733, targetPort: grpc, appProtocol: kubernetes.io/h2c}
---
apiVersion: v1
kind: Service
metadata:
  name: game-routed
  labels: {app.kubernetes.io/component: route}
spec:
  selector: {app.kubernetes.io/name: game}
  ports:
    - {name: grpc, port: 7733, targetPort: grpc, appProtocol: kubernetes.io/h2c}
---
apiVersion: v1
kind: Service
metadata:
  name: matchmaker-routed
  labels: {app.kubernetes.io/component: route}
spec:
  selector: {app.kubernetes.io/name: matchmaker}
  ports:
    - {name: grpc, port: 7733, targetPort: grpc, appProtocol: kubernetes.io/h2c}
---
apiVersion: v1
kind: Service
metadata:
  name: rating-routed
  labels: {app.kubernetes.io/component: route}
spec:
  selector: {app.kubernetes.io/name: rating}
  ports:
    - {name: grpc, port: 7733, targetPort: grpc, appProtocol: kubernetes.io/h2c}
---
apiVersion: v1
kind: Service
metadata:
  name: gateway-routed
  labels: {app.kubernetes.io/component: route}
spec:
  selector: {app.kubernetes.io/name: gateway}
  ports:
    - {name: grpc, port: 7733, targetPort: grpc, appProtocol: kubernetes.io/h2c}
    - {name: web, port: 8733, targetPort: web}
