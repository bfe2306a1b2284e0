# Not every Gateway implementation takes a headless Service as a backend, so the route has its own.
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
