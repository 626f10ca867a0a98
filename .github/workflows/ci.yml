name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

jobs:
  linux:
    runs-on: ubuntu-24.04
    timeout-minutes: 90
    services:
      qdrant:
        image: qdrant/qdrant:v1.20.2
        ports: ["6333:6333"]
        env:
          QDRANT__TELEMETRY_DISABLED: "true"
    env:
      SCRUBJAY_TEST_QDRANT_URL: http://127.0.0.1:6333
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
          cache: pip
          cache-dependency-path: requirements*.lock
      - name: Wait for Qdrant
        run: curl --fail --silent --show-error --retry 30 --retry-delay 1 --retry-all-errors "$SCRUBJAY_TEST_QDRANT_URL/readyz"
      - run: .ci/run

  embedded:
    strategy:
      fail-fast: false
      matrix:
        os: [macos-latest, windows-latest]
        python: ["3.11", "3.13"]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 45
    defaults:
      run:
        shell: bash
    env:
      BIN: ${{ matrix.os == 'windows-latest' && '.venv/Scripts' || '.venv/bin' }}
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: ${{ matrix.python }}
          cache: pip
          cache-dependency-path: requirements.lock
      - run: python -m devtools.install dev
      - run: '"$BIN/scrubjay" model fetch'
      - run: '"$BIN/python" -m pytest -m "not cluster and not full"'

  containers:
    runs-on: ubuntu-24.04
    timeout-minutes: 30
    env:
      COMPOSE_PROFILES: observability
    steps:
      - uses: actions/checkout@v4
      - name: Build the image
        run: docker build --file deploy/Dockerfile --tag scrubjay:local .
      - name: Serve from it with no network and a read-only root
        run: |
          docker run --detach --name alone --network none --read-only --tmpfs /tmp --volume /data \
            --env SCRUBJAY_ADMIN_KEY=for-this-job scrubjay:local
          docker exec --interactive alone sh < deploy/smoke.sh
      - name: Start Compose
        run: deploy/up.sh
      - name: Write and search through it
        run: docker compose exec -T gateway sh < deploy/smoke.sh
      - name: Find all five services in Prometheus and Jaeger, and the dashboards in Grafana
        run: |
          . ./.env
          expect() {
            for _ in $(seq 60); do
              curl --silent --user "admin:$GRAFANA_PASSWORD" "http://127.0.0.1:3000/api/$1" | jq --exit-status "$2" && return
              sleep 2
            done
            return 1
          }
          expect 'datasources/proxy/uid/prometheus/api/v1/query?query=sum(up)by(service)==1' '.data.result | length == 5'
          expect datasources/proxy/uid/jaeger/api/services '[.data[] | select(startswith("scrubjay-"))] | length == 5'
          expect 'search?type=dash-db' 'length == 3'
      - if: failure()
        run: docker logs alone || true; docker compose logs
