# See docs/self-hosting.md. Only image.repository is required.

# No image is published. Build deploy/Dockerfile, and push it to a registry that your cluster can read.
image:
  repository: ""
  # Default: the chart's appVersion. May end in @sha256:...
  tag: ""
  pullPolicy: IfNotPresent
  # Names of Secrets, used for the stores' images too.
  pullSecrets: []

# Any setting from docs/settings.md or docs/sign-in.md that is not an address or a secret. Every service gets them.
settings: {}
  # public_url: https://notes.example.com    # Default: https://<ingress.host>
  # oidc_issuer: https://id.example.com/realms/team
  # oidc_client_id: scrubjay-cli
  # otlp_endpoint: http://collector.monitoring:4318
  # allowed_hosts: notes.internal            # Besides the Ingress's host and the Service's names

# Each credential comes from its own `secret`, or else from `existingSecret`. With neither, it is generated once
# and kept. That needs a connection to the cluster, so with `helm template` or Argo CD name a Secret.
# An external store's credentials are never generated.
existingSecret: ""
credentials:
  adminKey: {secret: "", key: admin-key}
  serviceToken: {secret: "", key: service-token}
  postgresPassword: {secret: "", key: postgres-password}
  # It is put into a URL, so keep to letters, digits and - _ . ~
  natsPassword: {secret: "", key: nats-password}
  minioAccessKey: {secret: "", key: minio-access-key}
  minioSecretKey: {secret: "", key: minio-secret-key}
  meilisearchKey: {secret: "", key: meilisearch-key}
  qdrantKey: {secret: "", key: qdrant-key}
  # Only for `encoder: openai`, and only from its own `secret`.
  encoderKey: {secret: "", key: encoder-key}

# Certificates in PEM, trusted besides the public ones for the stores, the issuer, the encoder and the collector.
privateCA: {secret: "", key: ca.crt}

# With autoscaling on, `replicas` is the minimum. `cpu` is a percentage of the request, and needs metrics-server.
# `backlog` is waiting files for each replica, and needs prometheus-adapter with deploy/prometheus-adapter.yml.
# 0 turns either off. A service also takes any key of `pods`, for itself alone.
services:
  gateway:
    replicas: 2
    autoscaling: {enabled: false, maxReplicas: 6, cpu: 70}
    resources: {requests: {cpu: 250m, memory: 256Mi}, limits: {memory: 1Gi}}
  ingest:
    replicas: 2
    autoscaling: {enabled: false, maxReplicas: 4, cpu: 70}
    resources: {requests: {cpu: 250m, memory: 256Mi}, limits: {memory: 1Gi}}
  parse:
    replicas: 1
    autoscaling: {enabled: false, maxReplicas: 4, cpu: 0, backlog: 500}
    resources: {requests: {cpu: 250m, memory: 256Mi}, limits: {memory: 2Gi}}
  embed:
    replicas: 2
    autoscaling: {enabled: false, maxReplicas: 8, cpu: 0, backlog: 200}
    resources: {requests: {cpu: 500m, memory: 512Mi}, limits: {memory: 2Gi}}
  search:
    replicas: 2
    autoscaling: {enabled: false, maxReplicas: 4, cpu: 70}
    resources: {requests: {cpu: 250m, memory: 512Mi}, limits: {memory: 2Gi}}

# For the pods of all five services.
pods:
  annotations: {}
  nodeSelector: {}
  tolerations: []
  affinity: {}
  priorityClassName: ""
  env: []
  volumes: []
  volumeMounts: []
  # Of one service's pods, when a node is drained.
  maxUnavailable: 1

# For every pod. Set the three ids to null where the platform assigns them.
podSecurityContext:
  runAsNonRoot: true
  runAsUser: 10001
  runAsGroup: 10001
  fsGroup: 10001
  fsGroupChangePolicy: OnRootMismatch
  seccompProfile: {type: RuntimeDefault}
securityContext:
  allowPrivilegeEscalation: false
  readOnlyRootFilesystem: true
  capabilities: {drop: [ALL]}

# `mode: bundled` is for evaluation: one pod with one volume, no TLS and no backup.
# `mode: external` uses `url`, which holds no password.
stores:
  postgres:
    mode: bundled
    # postgresql://user@host:5432/database
    url: ""
    # For an external server: verify-full, verify-ca, require or disable.
    sslMode: verify-full
    image: postgres:18.6-trixie
    command: []
    args: [postgres, -c, max_connections=500]
    storage: 10Gi
    resources: {requests: {cpu: 250m, memory: 512Mi}, limits: {memory: 2Gi}}
  nats:
    mode: bundled
    # tls://user@host:4222, or nats:// without TLS. It needs JetStream.
    url: ""
    image: nats:2.12.8-alpine
    # Through a file, since anyone on the node can read a process's arguments.
    command: [sh, -c]
    args:
      - >-
        echo "authorization {user: scrubjay, password: '$NATS_PASSWORD'}" > /tmp/nats.conf &&
        exec nats-server --config /tmp/nats.conf --addr 0.0.0.0 --port 4222 --http_port 8222 --jetstream --store_dir /data
    storage: 1Gi
    resources: {requests: {cpu: 50m, memory: 64Mi}, limits: {memory: 512Mi}}
  minio:
    mode: bundled
    # Any S3 endpoint: https://host/bucket
    url: ""
    # MinIO no longer publishes images. Silo is a maintained fork with the same command and variables.
    image: pgsty/silo:RELEASE.2026-09-16T00-00-00Z
    command: []
    args: [server, --address, "0.0.0.0:9000", --certs-dir, /tmp/certs, /data/drive]
    storage: 20Gi
    resources: {requests: {cpu: 100m, memory: 256Mi}, limits: {memory: 1Gi}}
  meilisearch:
    mode: bundled
    # https://host:7700
    url: ""
    image: getmeili/meilisearch:v1.5.1
    command: []
    # Unless told, it sizes its indexer by the node's memory.
    args: [meilisearch, --http-addr, "0.0.0.0:7700", --max-indexing-memory, 1Gb]
    storage: 20Gi
    resources: {requests: {cpu: 250m, memory: 512Mi}, limits: {memory: 2Gi}}
  qdrant:
    # Or `edge`: no server. One search replica holds the vectors, and refills them from the catalog in each new pod.
    mode: bundled
    # https://host:6333. Name the port, even if it is 443.
    url: ""
    image: qdrant/qdrant:v1.20.2
    # A container may start with 1,024 open files at most, and Qdrant asks for at least 10,000.
    command: [sh, -c]
    args: ["ulimit -n `ulimit -Hn`; exec ./entrypoint.sh"]
    storage: 10Gi
    resources: {requests: {cpu: 100m, memory: 256Mi}, limits: {memory: 2Gi}}

# For the bundled stores' volumes. Default: the cluster's.
storageClass: ""

service:
  type: ClusterIP
  port: 80
  annotations: {}

ingress:
  enabled: false
  host: ""
  className: ""
  # Name a certificate issuer here, and let the controller take bodies as large as max_file_bytes.
  annotations: {}
  # Turn it off only when TLS ends in front of the controller. Default secret: <release>-tls.
  tls: {enabled: true, secret: ""}

# Each pod admits only the services that call it, and bundled stores reach nothing.
networkPolicy:
  enabled: true
  # Lists of NetworkPolicy peers. An empty list admits anyone.
  gatewayFrom: []
  metricsFrom: [{namespaceSelector: {}}]
  # Limits the services to DNS, each other and `egress`: rules for external stores, the issuer and the collector.
  restrictEgress: false
  egress: []

monitoring:
  # These two need the Prometheus Operator, and whatever labels it selects by.
  serviceMonitor: {enabled: false, labels: {}, interval: 15s}
  alerts: {enabled: false, labels: {}}
  # A ConfigMap for Grafana's sidecar.
  dashboards: {enabled: false, labels: {grafana_dashboard: "1"}}

clusterDomain: cluster.local
