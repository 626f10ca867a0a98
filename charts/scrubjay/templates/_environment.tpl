{{/* A service's variables. It gets the credentials of only the stores that it calls. */}}
{{- define "scrubjay.environment" -}}
{{- $ := first . -}}
{{- $service := last . -}}
{{- $calls := get (include "scrubjay.calls" $ | fromYaml) $service -}}
- {name: SCRUBJAY_HOME, value: /tmp/home}
- {name: SCRUBJAY_METRICS_HOST, value: 0.0.0.0}
- {name: SCRUBJAY_METRICS_PORT, value: "9464"}
- {name: SCRUBJAY_SERVICE_TOKEN, valueFrom: {{ include "scrubjay.credential" (list $ "serviceToken") }}}
{{- if eq $service "gateway" }}
{{- $name := include "scrubjay.name" $ }}
{{- $local := printf "%s.%s" $name $.Release.Namespace }}
{{- $hosts := list $name $local (printf "%s.svc" $local) (printf "%s.svc.%s" $local $.Values.clusterDomain) $.Values.ingress.host $.Values.settings.allowed_hosts }}
- {name: SCRUBJAY_HOST, value: 0.0.0.0}
- {name: SCRUBJAY_PORT, value: {{ include "scrubjay.portOf" . | quote }}}
- {name: SCRUBJAY_ALLOWED_HOSTS, value: {{ compact $hosts | join "," | quote }}}
- {name: SCRUBJAY_ADMIN_KEY, valueFrom: {{ include "scrubjay.credential" (list $ "adminKey") }}}
{{- else }}
- {name: SCRUBJAY_GRPC_HOST, value: 0.0.0.0}
- {name: SCRUBJAY_GRPC_PORT, value: {{ include "scrubjay.portOf" . | quote }}}
{{- end }}
{{- range $calls }}
{{- if hasKey $.Values.services . }}
- {name: SCRUBJAY_{{ upper . }}_ADDRESS, value: "dns:///{{ include "scrubjay.addressOf" (list $ .) }}"}
{{- else if ne (get $.Values.stores .).mode "edge" }}
{{ include (printf "scrubjay.client.%s" .) $ }}
{{- end }}
{{- end }}
{{- if and (eq $service "embed") $.Values.credentials.encoderKey.secret }}
- {name: SCRUBJAY_ENCODER_KEY, valueFrom: {{ include "scrubjay.credential" (list $ "encoderKey") }}}
{{- end }}
{{- if $.Values.privateCA.secret }}
- {name: SSL_CERT_FILE, value: {{ include "scrubjay.trusted" $ }}}
- {name: OTEL_EXPORTER_OTLP_CERTIFICATE, value: {{ include "scrubjay.trusted" $ }}}
{{- end }}
{{- with include "scrubjay.publicUrl" $ }}
- {name: SCRUBJAY_PUBLIC_URL, value: {{ quote . }}}
{{- end }}
{{- range $key, $value := omit $.Values.settings "public_url" "allowed_hosts" }}
{{- /* As JSON, or a large number would get an exponent. */}}
- {name: SCRUBJAY_{{ upper $key }}, value: {{ ternary $value (toJson $value) (kindIs "string" $value) | quote }}}
{{- end }}
{{- end }}

{{/* The file of certificates that clients trust: the image's, or the one that the init container makes. */}}
{{- define "scrubjay.trusted" -}}
{{ ternary "/tmp/trusted.crt" "/etc/ssl/certs/ca-certificates.crt" (not (empty .Values.privateCA.secret)) }}
{{- end }}

{{- define "scrubjay.client.postgres" -}}
{{- $postgres := .Values.stores.postgres -}}
- {name: SCRUBJAY_CATALOG_URL, value: {{ include "scrubjay.urlOf" (list . "postgres") | quote }}}
- {name: PGPASSWORD, valueFrom: {{ include "scrubjay.credential" (list . "postgresPassword") }}}
{{- if eq $postgres.mode "external" }}
- {name: PGSSLMODE, value: {{ $postgres.sslMode }}}
{{- if hasPrefix "verify" $postgres.sslMode }}
- {name: PGSSLROOTCERT, value: {{ include "scrubjay.trusted" . }}}
{{- end }}
{{- end }}
{{- end }}

{{- define "scrubjay.client.nats" -}}
- {name: NATS_PASSWORD, valueFrom: {{ include "scrubjay.credential" (list . "natsPassword") }}}
- {name: SCRUBJAY_BUS_URL, value: {{ include "scrubjay.urlOf" (list . "nats") | replace "@" ":$(NATS_PASSWORD)@" | quote }}}
{{- end }}

{{- define "scrubjay.client.minio" -}}
- {name: SCRUBJAY_BLOBS_URL, value: {{ include "scrubjay.urlOf" (list . "minio") | quote }}}
- {name: SCRUBJAY_BLOBS_ACCESS_KEY, valueFrom: {{ include "scrubjay.credential" (list . "minioAccessKey") }}}
- {name: SCRUBJAY_BLOBS_SECRET_KEY, valueFrom: {{ include "scrubjay.credential" (list . "minioSecretKey") }}}
{{- end }}

{{- define "scrubjay.client.meilisearch" -}}
- {name: SCRUBJAY_LEXICAL_URL, value: {{ include "scrubjay.urlOf" (list . "meilisearch") | quote }}}
- {name: SCRUBJAY_LEXICAL_KEY, valueFrom: {{ include "scrubjay.credential" (list . "meilisearchKey") }}}
{{- end }}

{{- define "scrubjay.client.qdrant" -}}
- {name: SCRUBJAY_VECTORS_URL, value: {{ include "scrubjay.urlOf" (list . "qdrant") | quote }}}
- {name: SCRUBJAY_VECTORS_KEY, valueFrom: {{ include "scrubjay.credential" (list . "qdrantKey") }}}
{{- end }}
