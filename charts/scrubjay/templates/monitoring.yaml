{{- with .Values.monitoring.serviceMonitor }}
{{- if .enabled }}
---
apiVersion: monitoring.coreos.com/v1
kind: ServiceMonitor
metadata:
  {{- include "scrubjay.metadata" (list $ "metrics") | nindent 2 }}
    {{- with .labels }}{{ toYaml . | nindent 4 }}{{ end }}
spec:
  selector:
    matchLabels: {{- include "scrubjay.release" $ | nindent 6 }}
  endpoints:
    - port: metrics
      interval: {{ .interval }}
      # The dashboards and alerts go by these two labels.
      relabelings:
        - {action: replace, targetLabel: job, replacement: scrubjay}
        - {action: replace, targetLabel: service, sourceLabels: [__meta_kubernetes_service_label_app_kubernetes_io_component]}
{{- end }}
{{- end }}

{{- with .Values.monitoring.alerts }}
{{- if .enabled }}
---
apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
metadata:
  {{- include "scrubjay.metadata" (list $ "alerts") | nindent 2 }}
    {{- with .labels }}{{ toYaml . | nindent 4 }}{{ end }}
spec: {{- $.Files.Get "files/alerts.yml" | nindent 2 }}
{{- end }}
{{- end }}

{{- with .Values.monitoring.dashboards }}
{{- if .enabled }}
---
apiVersion: v1
kind: ConfigMap
metadata:
  {{- include "scrubjay.metadata" (list $ "dashboards") | nindent 2 }}
    {{- with .labels }}{{ toYaml . | nindent 4 }}{{ end }}
data:
  {{- /* The sidecar puts every chart's dashboards into one folder. */}}
  {{- range $path, $_ := $.Files.Glob "files/dashboards/*.json" }}
  scrubjay-{{ base $path }}: {{ $.Files.Get $path | toJson }}
  {{- end }}
{{- end }}
{{- end }}
