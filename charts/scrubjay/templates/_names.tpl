{{/* Short enough that a StatefulSet's name, with the longest store's, stays within 52 characters. */}}
{{- define "scrubjay.name" -}}
{{- $name := ternary .Release.Name (printf "%s-scrubjay" .Release.Name) (contains "scrubjay" .Release.Name) -}}
{{- $name | trunc 40 | trimSuffix "-" -}}
{{- end }}

{{/* A template that is about one service or store takes the list of the root context and its name. */}}
{{- define "scrubjay.nameOf" -}}
{{ include "scrubjay.name" (first .) }}-{{ last . }}
{{- end }}

{{- define "scrubjay.hostOf" -}}
{{ include "scrubjay.nameOf" . }}.{{ (first .).Release.Namespace }}.svc.{{ (first .).Values.clusterDomain }}
{{- end }}

{{- define "scrubjay.release" -}}
app.kubernetes.io/name: scrubjay
app.kubernetes.io/instance: {{ .Release.Name | quote }}
{{- end }}

{{- define "scrubjay.selector" -}}
{{ include "scrubjay.release" (first .) }}
app.kubernetes.io/component: {{ last . }}
{{- end }}

{{- define "scrubjay.labels" -}}
{{ include "scrubjay.selector" . }}
app.kubernetes.io/version: {{ (first .).Chart.AppVersion | quote }}
app.kubernetes.io/managed-by: {{ (first .).Release.Service }}
{{- end }}

{{- define "scrubjay.metadata" -}}
name: {{ include "scrubjay.nameOf" . }}
namespace: {{ (first .).Release.Namespace | quote }}
labels: {{- include "scrubjay.labels" . | nindent 2 }}
{{- end }}
