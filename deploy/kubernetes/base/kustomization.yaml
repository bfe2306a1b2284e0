apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: t3hex
resources:
  - namespace.yaml
  - account.yaml
  - bot.yaml
  - clock.yaml
  - game.yaml
  - gateway.yaml
  - matchmaker.yaml
  - rating.yaml
  - tournament.yaml
  - audit.yaml
  - network.yaml
patches:
  - path: every-service.yaml
    target: {kind: Deployment}
configMapGenerator:
  # The Services are headless, so a caller finds every replica and spreads its calls over them.
  - name: t3hex-settings
    literals:
      - T3HEX_LISTEN=0.0.0.0:7733
      - T3HEX_HEALTH_LISTEN=0.0.0.0:7734
      - T3HEX_METRICS_LISTEN=0.0.0.0:9464
      - T3HEX_WEB_LISTEN=0.0.0.0:8733
      - T3HEX_ACCOUNT_ADDRESS=account:7733
      - T3HEX_BOT_ADDRESS=bot:7733
      - T3HEX_CLOCK_ADDRESS=clock:7733
      - T3HEX_GAME_ADDRESS=game:7733
      - T3HEX_MATCHMAKER_ADDRESS=matchmaker:7733
      - T3HEX_RATING_ADDRESS=rating:7733
      - T3HEX_TOURNAMENT_ADDRESS=tournament:7733
      - T3HEX_SERVER=gateway:7733
