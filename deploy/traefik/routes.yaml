# One port serves gRPC and the page. Operators' calls match neither route.
http:
  routers:
    grpc:
      rule: HeaderRegexp(`Content-Type`, `^application/grpc`) && !PathRegexp(`(Admin|Operations)Service/`)
      service: grpc
      tls: {}
    web:
      rule: "!HeaderRegexp(`Content-Type`, `^application/grpc`)"
      service: web
      tls: {}
  services:
    grpc:
      loadBalancer:
        servers: [{url: "h2c://127.0.0.1:7733"}]
    web:
      loadBalancer:
        servers: [{url: "http://127.0.0.1:8733"}]
        serversTransport: web
  serversTransports:
    web:
      forwardingTimeouts:
        idleConnTimeout: 60s # The gateway closes an idle connection after 75 seconds.
tls:
  stores:
    default:
      defaultCertificate: {certFile: tls.crt, keyFile: tls.key}
