# An example to copy: external stores over TLS, sign-in, autoscaling and monitoring.
image:
  repository: registry.example.com/scrubjay

existingSecret: scrubjay-credentials
privateCA: {secret: company-ca}

stores:
  postgres: {mode: external, url: "postgresql://scrubjay@postgres.example.com:5432/scrubjay"}
  nats: {mode: external, url: "tls://scrubjay@nats.example.com:4222"}
  minio: {mode: external, url: "https://s3.example.com/scrubjay"}
  meilisearch: {mode: external, url: "https://meilisearch.example.com:7700"}
  qdrant: {mode: external, url: "https://qdrant.example.com:6333"}

ingress:
  enabled: true
  host: notes.example.com
  annotations:
    cert-manager.io/cluster-issuer: letsencrypt

settings:
  oidc_issuer: https://id.example.com/realms/team
  oidc_client_id: scrubjay-cli
  otlp_endpoint: http://collector.monitoring:4318

services:
  gateway: {autoscaling: {enabled: true}}
  ingest: {autoscaling: {enabled: true}}
  parse: {autoscaling: {enabled: true}}
  embed: {autoscaling: {enabled: true}}
  search: {autoscaling: {enabled: true}}

networkPolicy:
  gatewayFrom:
    - namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: ingress}}
  metricsFrom:
    - namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: monitoring}}

monitoring:
  serviceMonitor: {enabled: true}
  alerts: {enabled: true}
  dashboards: {enabled: true}
