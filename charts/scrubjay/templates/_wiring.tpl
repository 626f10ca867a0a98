{{/* What each service calls. Its environment and the network policies both follow from this. */}}
{{- define "scrubjay.calls" -}}
gateway: [postgres, ingest, search]
ingest: [postgres, nats, minio]
parse: [postgres, nats, minio]
embed: [postgres, nats{{ if .Values.settings.image_model }}, minio{{ end }}]
search: [postgres, nats, minio, meilisearch, qdrant, embed]
{{- end }}

{{- define "scrubjay.ports" -}}
gateway: 8000
ingest: 50051
parse: 50051
embed: 50051
search: 50051
postgres: 5432
nats: 4222
minio: 9000
meilisearch: 7700
qdrant: 6333
{{- end }}

{{- define "scrubjay.portOf" -}}
{{ get (include "scrubjay.ports" . | fromYaml) (last .) }}
{{- end }}

{{- define "scrubjay.addressOf" -}}
{{ include "scrubjay.hostOf" . }}:{{ include "scrubjay.portOf" . }}
{{- end }}

{{- define "scrubjay.urlOf" -}}
{{- $store := get (first .).Values.stores (last .) -}}
{{- $forms := dict "postgres" "postgresql://scrubjay@%s/scrubjay" "nats" "nats://scrubjay@%s" "minio" "http://%s/scrubjay" -}}
{{- if eq $store.mode "external" -}}
{{ $store.url }}
{{- else -}}
{{ printf (get $forms (last .) | default "http://%s") (include "scrubjay.addressOf" .) }}
{{- end -}}
{{- end }}

{{- define "scrubjay.publicUrl" -}}
{{ .Values.settings.public_url | default (ternary (printf "https://%s" .Values.ingress.host) "" .Values.ingress.enabled) }}
{{- end }}

{{/* The source of one of `credentials`. */}}
{{- define "scrubjay.credential" -}}
{{- $root := first . -}}
{{- $it := get $root.Values.credentials (last .) -}}
{{- $secret := $it.secret | default $root.Values.existingSecret | default (include "scrubjay.nameOf" (list $root "generated")) -}}
{{ dict "secretKeyRef" (dict "name" $secret "key" $it.key) | toJson }}
{{- end }}

{{- define "scrubjay.podDefaults" -}}
# A Service named scrubjay would otherwise set SCRUBJAY_PORT to tcp://...
enableServiceLinks: false
automountServiceAccountToken: false
securityContext: {{ toJson .Values.podSecurityContext }}
{{- with .Values.image.pullSecrets }}
imagePullSecrets:
  {{- range . }}
  - name: {{ quote . }}
  {{- end }}
{{- end }}
{{- end }}
