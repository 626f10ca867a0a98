apiVersion: v1
kind: Service
metadata:
  name: {{ include "scrubjay.name" . }}
  namespace: {{ quote .Release.Namespace }}
  labels: {{- include "scrubjay.labels" (list . "entrance") | nindent 4 }}
  {{- with .Values.service.annotations }}
  annotations: {{ toJson . }}
  {{- end }}
spec:
  type: {{ .Values.service.type }}
  selector: {{- include "scrubjay.selector" (list . "gateway") | nindent 4 }}
  ports:
    - {name: http, port: {{ .Values.service.port }}, targetPort: main}
{{- range $name, $_ := .Values.services }}
{{- $it := list $ $name }}
---
# Headless: gRPC keeps its connections, so a client must see every replica to spread its calls.
apiVersion: v1
kind: Service
metadata: {{- include "scrubjay.metadata" $it | nindent 2 }}
spec:
  clusterIP: None
  selector: {{- include "scrubjay.selector" $it | nindent 4 }}
  ports:
    - {name: {{ ternary "http" "grpc" (eq $name "gateway") }}, port: {{ include "scrubjay.portOf" $it }}, targetPort: main}
    - {name: metrics, port: 9464, targetPort: metrics}
{{- end }}
