# Traefik's static configuration. Run it from this folder: traefik --configfile traefik.yaml
entryPoints:
  https:
    address: ":443"
    transport:
      respondingTimeouts:
        readTimeout: 0 # By default, Traefik cuts a two-way stream after 60 seconds.
providers:
  file:
    filename: routes.yaml
global:
  checkNewVersion: false
