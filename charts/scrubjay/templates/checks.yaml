{{- /* The rules that a schema cannot state, or not in words that say what to do. */ -}}
{{- if not .Values.image.repository }}
{{- fail "Set image.repository. No image is published: build deploy/Dockerfile and push it." }}
{{- end }}
{{- if and .Values.ingress.enabled (not .Values.ingress.host) }}
{{- fail "Set ingress.host." }}
{{- end }}
{{- if and .Values.settings.oidc_issuer (not (include "scrubjay.publicUrl" .)) }}
{{- fail "settings.oidc_issuer needs settings.public_url, or the Ingress." }}
{{- end }}
{{- if ne (eq (toString .Values.settings.encoder) "openai") (not (empty .Values.settings.encoder_url)) }}
{{- fail "Set settings.encoder_url if, and only if, settings.encoder is openai." }}
{{- end }}

{{- range $name, $store := .Values.stores }}
{{- if ne (eq $store.mode "external") (not (empty $store.url)) }}
{{- fail (printf "Set stores.%s.url if, and only if, its mode is external." $name) }}
{{- end }}
{{- range $credential, $source := $.Values.credentials }}
{{- if and $store.url (hasPrefix $name $credential) (not (or $source.secret $.Values.existingSecret)) }}
{{- fail (printf "stores.%s is external, so set credentials.%s.secret or existingSecret." $name $credential) }}
{{- end }}
{{- end }}
{{- end }}

{{- $search := .Values.services.search }}
{{- if and (eq .Values.stores.qdrant.mode "edge") (or (gt (int $search.replicas) 1) $search.autoscaling.enabled) }}
{{- fail "Qdrant Edge allows one search replica. Set services.search.replicas to 1, with no autoscaling." }}
{{- end }}

{{- range $name, $service := .Values.services }}
{{- with $service.autoscaling }}
{{- if and .enabled (not (or .cpu .backlog)) }}
{{- fail (printf "services.%s.autoscaling has no target: all are 0." $name) }}
{{- end }}
{{- if and .enabled (or (lt (int $service.replicas) 1) (gt (int $service.replicas) (int .maxReplicas))) }}
{{- fail (printf "services.%s.replicas must be from 1 to autoscaling.maxReplicas." $name) }}
{{- end }}
{{- end }}
{{- end }}
