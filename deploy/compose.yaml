# Everything on one host. T3HEX_SECRETS names a folder written by `t3hex secrets`.
name: t3hex

x-confined: &confined
  read_only: true
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  restart: unless-stopped
  logging:
    driver: local

x-service: &service
  <<: *confined
  image: ${T3HEX_IMAGE:-t3hex:1.0.0}
  tmpfs: ["/tmp:mode=1777"]
  stop_grace_period: 30s
  environment:
    T3HEX_LISTEN: 0.0.0.0:7733
    T3HEX_METRICS_LISTEN: 0.0.0.0:9464
    T3HEX_EXTRA_POOLS: ${T3HEX_EXTRA_POOLS:-}
    T3HEX_EXTRA_RATED_BOARDS: ${T3HEX_EXTRA_RATED_BOARDS:-}
    T3HEX_POSTGRES_DISK_GB: ${T3HEX_POSTGRES_DISK_GB:-20}
    T3HEX_PROXY_HOPS: ${T3HEX_PROXY_HOPS:-1}
    T3HEX_PUBLIC_GRPC: ${T3HEX_PUBLIC_GRPC:-}
    T3HEX_PUBLIC_URL: ${T3HEX_PUBLIC_URL:-}
    T3HEX_WEB_LISTEN: 0.0.0.0:8733
    T3HEX_WEB_ORIGINS: ${T3HEX_WEB_ORIGINS:-}
    T3HEX_WEB_PROXY_HOPS: ${T3HEX_WEB_PROXY_HOPS:-0}
    T3HEX_ACCOUNT_ADDRESS: account:7733
    T3HEX_BOT_ADDRESS: bot:7733
    T3HEX_CLOCK_ADDRESS: clock:7733
    T3HEX_GAME_ADDRESS: game:7733
    T3HEX_MATCHMAKER_ADDRESS: matchmaker:7733
    T3HEX_RATING_ADDRESS: rating:7733
    T3HEX_TOURNAMENT_ADDRESS: tournament:7733
  depends_on:
    postgres: {condition: service_healthy}
    redis: {condition: service_healthy}
  healthcheck:
    test:
      - CMD
      - python
      - -c
      - |
        import os, grpc
        from grpc_health.v1 import health_pb2 as health, health_pb2_grpc as stubs
        address = "127.0.0.1:" + os.environ["T3HEX_LISTEN"].rpartition(":")[2]
        channel = grpc.insecure_channel(address, [("grpc.enable_http_proxy", 0)])
        answer = stubs.HealthStub(channel).Check(health.HealthCheckRequest(), timeout=3)
        raise SystemExit(answer.status != answer.SERVING)
    interval: 15s
    timeout: 10s
    start_period: 60s

services:
  account:
    <<: *service
    command: [t3hex, serve, account]
    env_file:
      - ${T3HEX_SECRETS:?}/trusted.env
      - ${T3HEX_SECRETS:?}/account.env

  bot:
    <<: *service
    command: [t3hex, serve, bot]
    env_file:
      - ${T3HEX_SECRETS:?}/trusted.env
      - ${T3HEX_SECRETS:?}/bot.env

  clock:
    <<: *service
    command: [t3hex, serve, clock]
    env_file:
      - ${T3HEX_SECRETS:?}/trusted.env
      - ${T3HEX_SECRETS:?}/clock.env

  game:
    <<: *service
    command: [t3hex, serve, game]
    env_file:
      - ${T3HEX_SECRETS:?}/trusted.env
      - ${T3HEX_SECRETS:?}/game.env

  gateway:
    <<: *service
    command: [t3hex, serve, gateway]
    env_file:
      - ${T3HEX_SECRETS:?}/trusted.env
      - ${T3HEX_SECRETS:?}/gateway.env
    ports:
      - ${T3HEX_PUBLISH:-127.0.0.1:7733}:7733
      - ${T3HEX_PUBLISH_WEB:-127.0.0.1:8733}:8733

  matchmaker:
    <<: *service
    command: [t3hex, serve, matchmaker]
    env_file:
      - ${T3HEX_SECRETS:?}/trusted.env
      - ${T3HEX_SECRETS:?}/matchmaker.env

  rating:
    <<: *service
    command: [t3hex, serve, rating]
    env_file:
      - ${T3HEX_SECRETS:?}/trusted.env
      - ${T3HEX_SECRETS:?}/rating.env

  tournament:
    <<: *service
    command: [t3hex, serve, tournament]
    env_file:
      - ${T3HEX_SECRETS:?}/trusted.env
      - ${T3HEX_SECRETS:?}/tournament.env

  postgres:
    <<: *confined
    image: postgres:18-alpine
    user: postgres
    environment:
      POSTGRES_DB: t3hex
    env_file: ["${T3HEX_SECRETS:?}/postgres.env"]
    tmpfs: ["/tmp:mode=1777", "/var/run/postgresql:uid=70,gid=70"]
    volumes:
      - postgres:/var/lib/postgresql
      - ${T3HEX_SECRETS:?}/roles.sql:/docker-entrypoint-initdb.d/roles.sql:ro
    # Over TCP, which the image opens only after it has run roles.sql.
    healthcheck:
      test: [CMD, pg_isready, --host=127.0.0.1, --username=postgres]
      interval: 3s
      start_period: 60s

  redis:
    <<: *confined
    image: redis:8-alpine
    user: redis
    command: [sh, -c, 'exec redis-server --save "" --requirepass "$$REDISCLI_AUTH"']
    env_file: ["${T3HEX_SECRETS:?}/redis.env"]
    healthcheck:
      test: [CMD, redis-cli, -e, ping]
      interval: 3s

volumes:
  postgres:
