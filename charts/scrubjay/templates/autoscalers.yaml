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
    {{- with $service.autoscaling.backlog }}
    - type: External
      external:
        metric:
          name: scrubjay_backlog_files
          selector: {matchLabels: {stage: {{ $name }}}}
        target: {type: AverageValue, averageValue: "{{ int . }}"}
    {{- end }}
{{- end }}
{{- end }}
