# One run of a definition on several workers. See docs/install.md.
#     SITE=shop.yaml docker compose up --build --scale worker=4
# Or the schedules of a folder. See docs/schedules.md.
#     DATA=~/sites docker compose up --build --detach serve
# No port is published, so only these containers can reach the two servers.
x-rubberneck: &rubberneck
  build: {context: ., target: "${TARGET:-plain}"}
  user: ${RUN_AS:-1000:1000}
  volumes: ["${DATA:-.}:/data"]
  # A worker finishes its requests before it leaves.
  stop_grace_period: 1m
  depends_on:
    rabbitmq: {condition: service_healthy}
    redis: {condition: service_healthy}

services:
  serve:
    <<: *rubberneck
    # It starts only when it is named, and needs neither server.
    profiles: [serve]
    depends_on: {}
    command: [serve, /data]
    env_file: [{path: "${DATA:-.}/.env", required: false}]
    restart: unless-stopped

  coordinator:
    <<: *rubberneck
    command:
      - run
      - --cluster
      - &site ${SITE:-site.yaml}
      - &amqp --set=amqp_url=amqp://crawler:crawler@rabbitmq:5672/%2F
      - &redis --set=redis_url=redis://redis:6379/0

  worker:
    <<: *rubberneck
    command: [worker, *site, *amqp, *redis]
    deploy: {replicas: 2}

  rabbitmq:
    image: rabbitmq:3.13-alpine
    environment: {RABBITMQ_DEFAULT_USER: crawler, RABBITMQ_DEFAULT_PASS: crawler}
    healthcheck: {test: [CMD, nc, -z, 127.0.0.1, "5672"], interval: 2s, retries: 60}

  redis:
    image: redis:7-alpine
    healthcheck: {test: [CMD, redis-cli, ping], interval: 2s, retries: 30}
