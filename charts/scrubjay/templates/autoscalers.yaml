{{- range $name, $service := .Values.services }}
{{- if $service.autoscaling.enabled }}
{{- $it := list $ $name }}
---
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata: {{- include "scrubjay.metadata" $it | nindent 2 }}
spec:
  scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: {{ include "scrubjay.nameOf" $it }}}
  minReplicas: {{ $service.replicas }}
  maxReplicas: {{ $service.autoscaling.maxReplicas }}
  metrics:
    {{- with $service.autoscaling.cpu }}
    - type: Resource
      resource:
        name: cpu
        target: {type: Utilization, averageUtilization: {{ . }}}
    {{- end }}
    {{- if $service.autoscaling.backlog }}
    {{- range ternary (list "parse" "extract") (list $name) (eq $name "parse") }}
    - type: External
      external:
        metric:
          name: scrubjay_backlog_files
          selector: {matchLabels: {stage: {{ . }}}}
        target: {type: AverageValue, averageValue: "{{ int $service.autoscaling.backlog }}"}
    {{- end }}
    {{- end }}
{{- end }}
{{- end }}
