{{/* What differs between the bundled stores: their variables, and how to tell that they are ready. */}}

{{- define "scrubjay.server.postgres" -}}
env:
  - {name: POSTGRES_USER, value: scrubjay}
  - {name: POSTGRES_DB, value: scrubjay}
  - {name: POSTGRES_PASSWORD, valueFrom: {{ include "scrubjay.credential" (list . "postgresPassword") }}}
  - {name: PGDATA, value: /data/postgres}
# Over TCP, which the image's first, temporary server does not offer.
ready:
  exec: {command: [pg_isready, --host=127.0.0.1, --port=5432, --username=scrubjay]}
scratch: {sockets: /var/run/postgresql}
# Parallel queries fail when they outgrow a container's usual 64 MB.
sharedMemory: 256Mi
{{- end }}

{{- define "scrubjay.server.nats" -}}
env:
  - {name: NATS_PASSWORD, valueFrom: {{ include "scrubjay.credential" (list . "natsPassword") }}}
ready:
  httpGet: {path: /healthz, port: 8222}
{{- end }}

{{- define "scrubjay.server.minio" -}}
env:
  - {name: MINIO_ROOT_USER, valueFrom: {{ include "scrubjay.credential" (list . "minioAccessKey") }}}
  - {name: MINIO_ROOT_PASSWORD, valueFrom: {{ include "scrubjay.credential" (list . "minioSecretKey") }}}
  - {name: MINIO_BROWSER, value: "off"}
  - {name: MINIO_UPDATE, value: "off"}
  - {name: MINIO_CALLHOME_ENABLE, value: "off"}
  - {name: HOME, value: /tmp}
ready:
  httpGet: {path: /minio/health/cluster, port: main}
{{- end }}

{{- define "scrubjay.server.meilisearch" -}}
env:
  - {name: MEILI_MASTER_KEY, valueFrom: {{ include "scrubjay.credential" (list . "meilisearchKey") }}}
  - {name: MEILI_ENV, value: production}
  - {name: MEILI_NO_ANALYTICS, value: "true"}
  - {name: MEILI_LOG_LEVEL, value: WARN}
  - {name: MEILI_DB_PATH, value: /data/indexes}
  - {name: MEILI_DUMP_DIR, value: /data/dumps}
  - {name: MEILI_SNAPSHOT_DIR, value: /data/snapshots}
ready:
  httpGet: {path: /health, port: main}
{{- end }}

{{- define "scrubjay.server.qdrant" -}}
env:
  - {name: QDRANT__SERVICE__API_KEY, valueFrom: {{ include "scrubjay.credential" (list . "qdrantKey") }}}
  - {name: QDRANT__TELEMETRY_DISABLED, value: "true"}
  - {name: QDRANT__STORAGE__STORAGE_PATH, value: /data/storage}
  - {name: QDRANT__STORAGE__SNAPSHOTS_PATH, value: /data/snapshots}
  - {name: QDRANT_INIT_FILE_PATH, value: /tmp/initialized}
ready:
  httpGet: {path: /readyz, port: main}
scratch: {snapshots: /qdrant/snapshots}
{{- end }}
