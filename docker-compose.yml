# The cluster profile on one machine. See docs/self-hosting.md.
#   deploy/up.sh                                   writes passwords to .env, builds and starts
#   COMPOSE_PROFILES=observability deploy/up.sh    with traces, metrics and dashboards
name: scrubjay

x-container: &container
  restart: unless-stopped
  security_opt: ["no-new-privileges:true"]
  logging: {driver: local}

x-health: &health
  interval: 5s
  timeout: 5s
  retries: 6
  start_period: 2m

x-service: &service
  <<: *container
  image: ${APP_IMAGE:-scrubjay:local}
  # No image is published. The gateway's entry builds it, once for all five.
  pull_policy: never
  read_only: true
  tmpfs: [/tmp]
  cap_drop: [ALL]
  stop_grace_period: 30s
  networks: [default, stores]
  # Your own SCRUBJAY_ settings override the first file, but not `environment`.
  env_file: [deploy/observability/tracing.env, {path: settings.env, required: false}]
  healthcheck:
    <<: *health
    test: [CMD, python, -c, "import http.client as h; c = h.HTTPConnection('127.0.0.1:9464'); c.request('GET', '/readyz'); assert c.getresponse().status == 200"]

x-settings:
  - &common
    SCRUBJAY_HOME: /tmp/home
    SCRUBJAY_SERVICE_TOKEN: ${SERVICE_TOKEN:?run deploy/up.sh}
    SCRUBJAY_CATALOG_URL: postgresql://scrubjay@postgres:5432/scrubjay
    PGPASSWORD: ${POSTGRES_PASSWORD:?run deploy/up.sh}
    SCRUBJAY_METRICS_HOST: 0.0.0.0
    SCRUBJAY_METRICS_PORT: 9464
  - &backend
    SCRUBJAY_GRPC_HOST: 0.0.0.0
    SCRUBJAY_GRPC_PORT: 50051
    SCRUBJAY_BUS_URL: nats://scrubjay:${NATS_PASSWORD:?run deploy/up.sh}@nats:4222
  - &blobs
    SCRUBJAY_BLOBS_URL: http://minio:9000/scrubjay
    SCRUBJAY_BLOBS_ACCESS_KEY: scrubjay
    SCRUBJAY_BLOBS_SECRET_KEY: ${MINIO_PASSWORD:?run deploy/up.sh}

x-store: &store
  <<: *container
  networks: [stores]

x-observer: &observer
  <<: *container
  profiles: [observability]

x-healthy: &healthy {condition: service_healthy}

services:
  gateway:
    <<: *service
    build: {context: ., dockerfile: deploy/Dockerfile}
    command: [serve, --service, gateway]
    ports: ["127.0.0.1:${GATEWAY_PORT:-8000}:8000"]
    environment:
      <<: *common
      SCRUBJAY_ADMIN_KEY: ${ADMIN_KEY:?run deploy/up.sh}
      SCRUBJAY_INGEST_ADDRESS: dns:///ingest:50051
      SCRUBJAY_SEARCH_ADDRESS: dns:///search:50051
    depends_on: {postgres: *healthy, ingest: *healthy, search: *healthy}

  ingest:
    <<: *service
    command: [serve, --service, ingest]
    environment:
      <<: [*common, *backend, *blobs]
    depends_on: {postgres: *healthy, nats: *healthy, minio: *healthy}

  parse:
    <<: *service
    command: [serve, --service, parse]
    environment:
      <<: [*common, *backend, *blobs]
    depends_on: {postgres: *healthy, nats: *healthy, minio: *healthy}

  embed:
    <<: *service
    command: [serve, --service, embed]
    environment:
      <<: [*common, *backend]
    depends_on: {postgres: *healthy, nats: *healthy}

  search:
    <<: *service
    command: [serve, --service, search]
    environment:
      <<: [*common, *backend, *blobs]
      SCRUBJAY_EMBED_ADDRESS: dns:///embed:50051
      SCRUBJAY_LEXICAL_URL: http://meilisearch:7700
      SCRUBJAY_LEXICAL_KEY: ${MEILISEARCH_KEY:?run deploy/up.sh}
      SCRUBJAY_VECTORS_URL: http://qdrant:6333
      SCRUBJAY_VECTORS_KEY: ${QDRANT_KEY:?run deploy/up.sh}
    depends_on:
      {postgres: *healthy, nats: *healthy, minio: *healthy, meilisearch: *healthy, qdrant: *healthy, embed: *healthy}

  postgres:
    <<: *store
    image: ${POSTGRES_IMAGE:-postgres:18.6-trixie}
    command: [postgres, -c, max_connections=400]
    environment:
      POSTGRES_USER: scrubjay
      POSTGRES_DB: scrubjay
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?run deploy/up.sh}
    shm_size: 256m
    volumes: ["postgres:/var/lib/postgresql"]
    healthcheck:
      <<: *health
      # Over TCP, which the image's first, temporary server does not offer.
      test: [CMD, pg_isready, --host=127.0.0.1, --port=5432, --username=scrubjay]

  nats:
    <<: *store
    image: ${NATS_IMAGE:-nats:2.12.8-alpine}
    # Through a file, since anyone on the host can read a process's arguments.
    entrypoint:
      - sh
      - -c
      - >-
        echo "authorization {user: scrubjay, password: '$$NATS_PASSWORD'}" > /tmp/nats.conf &&
        exec nats-server --config /tmp/nats.conf --addr 0.0.0.0 --port 4222 --http_port 8222 --jetstream --store_dir /data
    environment:
      NATS_PASSWORD: ${NATS_PASSWORD:?run deploy/up.sh}
    volumes: ["nats:/data"]
    healthcheck:
      <<: *health
      test: [CMD, wget, -q, -O, /dev/null, "http://127.0.0.1:8222/healthz"]

  minio:
    <<: *store
    # MinIO no longer publishes images. Silo is a maintained fork with the same command and variables.
    image: ${MINIO_IMAGE:-pgsty/silo:RELEASE.2026-09-16T00-00-00Z}
    command: [server, --address, "0.0.0.0:9000", --certs-dir, /tmp/certs, /data]
    environment:
      MINIO_ROOT_USER: scrubjay
      MINIO_ROOT_PASSWORD: ${MINIO_PASSWORD:?run deploy/up.sh}
      MINIO_BROWSER: "off"
      MINIO_UPDATE: "off"
      MINIO_CALLHOME_ENABLE: "off"
    volumes: ["minio:/data"]
    healthcheck:
      <<: *health
      test: [CMD, mc, ready, local]

  meilisearch:
    <<: *store
    image: ${MEILISEARCH_IMAGE:-getmeili/meilisearch:v1.5.1}
    command: [meilisearch, --no-analytics, --http-addr, "0.0.0.0:7700"]
    environment:
      MEILI_MASTER_KEY: ${MEILISEARCH_KEY:?run deploy/up.sh}
      MEILI_ENV: production
      MEILI_LOG_LEVEL: WARN
      MEILI_MAX_INDEXING_MEMORY: 1Gb
    volumes: ["meilisearch:/meili_data"]
    healthcheck:
      <<: *health
      test: [CMD, curl, --fail, --silent, "http://127.0.0.1:7700/health"]

  qdrant:
    <<: *store
    image: ${QDRANT_IMAGE:-qdrant/qdrant:v1.20.2}
    environment:
      QDRANT__SERVICE__API_KEY: ${QDRANT_KEY:?run deploy/up.sh}
      QDRANT__TELEMETRY_DISABLED: "true"
    # A container may start with 1,024, and Qdrant asks for at least 10,000.
    ulimits: {nofile: 65535}
    volumes: ["qdrant:/qdrant/storage"]
    healthcheck:
      <<: *health
      # The image has no HTTP client.
      test: [CMD, bash, -c, ": </dev/tcp/127.0.0.1/6333"]

  # Its image holds no program that a health check could run.
  collector:
    <<: *observer
    image: ${COLLECTOR_IMAGE:-otel/opentelemetry-collector:0.149.0}
    command: [--config=/etc/otelcol/config.yaml]
    volumes: ["./deploy/observability/collector.yml:/etc/otelcol/config.yaml:ro"]
    depends_on: {jaeger: *healthy}

  # Keeps traces in memory.
  jaeger:
    <<: *observer
    image: ${JAEGER_IMAGE:-jaegertracing/jaeger:2.11.0}
    healthcheck:
      <<: *health
      test: [CMD, wget, -q, -O, /dev/null, "http://127.0.0.1:16686/"]

  prometheus:
    <<: *observer
    image: ${PROMETHEUS_IMAGE:-prom/prometheus:v3.5.0}
    ports: ["127.0.0.1:${PROMETHEUS_PORT:-9090}:9090"]
    volumes:
      - ./deploy/observability/prometheus.yml:/etc/prometheus/prometheus.yml:ro
      - ./charts/scrubjay/files/alerts.yml:/etc/prometheus/alerts.yml:ro
      - prometheus:/prometheus
    healthcheck:
      <<: *health
      test: [CMD, wget, -q, -O, /dev/null, "http://127.0.0.1:9090/-/ready"]

  grafana:
    <<: *observer
    image: ${GRAFANA_IMAGE:-grafana/grafana:12.3.1}
    ports: ["127.0.0.1:${GRAFANA_PORT:-3000}:3000"]
    environment:
      GF_SECURITY_ADMIN_PASSWORD: ${GRAFANA_PASSWORD:?run deploy/up.sh}
      GF_SECURITY_DISABLE_GRAVATAR: "true"
      GF_ANALYTICS_REPORTING_ENABLED: "false"
      GF_ANALYTICS_CHECK_FOR_UPDATES: "false"
      GF_ANALYTICS_CHECK_FOR_PLUGIN_UPDATES: "false"
      GF_NEWS_NEWS_FEED_ENABLED: "false"
      GF_PLUGINS_PREINSTALL_DISABLED: "true"
      GF_PLUGINS_PUBLIC_KEY_RETRIEVAL_DISABLED: "true"
      GF_DASHBOARDS_DEFAULT_HOME_DASHBOARD_PATH: /etc/scrubjay/dashboards/overview.json
    volumes:
      - ./deploy/observability/grafana-datasources.yml:/etc/grafana/provisioning/datasources/scrubjay.yml:ro
      - ./deploy/observability/grafana-dashboards.yml:/etc/grafana/provisioning/dashboards/scrubjay.yml:ro
      - ./charts/scrubjay/files/dashboards:/etc/scrubjay/dashboards:ro
      - grafana:/var/lib/grafana
    healthcheck:
      <<: *health
      test: [CMD, wget, -q, -O, /dev/null, "http://127.0.0.1:3000/api/health"]
    depends_on: {prometheus: *healthy, jaeger: *healthy}

networks:
  # The stores have no route out.
  stores: {internal: true}

volumes: {postgres: {}, nats: {}, minio: {}, meilisearch: {}, qdrant: {}, prometheus: {}, grafana: {}}
