{{- $policy := .Values.networkPolicy }}
{{- $calls := include "scrubjay.calls" . | fromYaml }}
{{- range $name, $port := include "scrubjay.ports" . | fromYaml }}
{{- $isService := hasKey $.Values.services $name }}
{{- if and $policy.enabled (or $isService (eq (get $.Values.stores $name | default dict).mode "bundled")) }}
{{- $it := list $ $name }}
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata: {{- include "scrubjay.metadata" $it | nindent 2 }}
spec:
  podSelector:
    matchLabels: {{- include "scrubjay.selector" $it | nindent 6 }}
  policyTypes: [Ingress{{ if or (not $isService) $policy.restrictEgress }}, Egress{{ end }}]
  ingress:
    {{- range $caller, $called := $calls }}
    {{- if has $name $called }}
    - ports: [{port: {{ $port }}}]
      from:
        - podSelector:
            matchLabels: {{- include "scrubjay.selector" (list $ $caller) | nindent 14 }}
    {{- end }}
    {{- end }}
    {{- if eq $name "gateway" }}
    - ports: [{port: {{ $port }}}]
      {{- with $policy.gatewayFrom }}
      from: {{ toJson . }}
    # A replica passes a legacy SSE message on to the one that holds its stream.
    - ports: [{port: {{ $port }}}]
      from:
        - podSelector:
            matchLabels: {{- include "scrubjay.selector" $it | nindent 14 }}
      {{- end }}
    {{- end }}
    {{- if $isService }}
    - ports: [{port: 9464}]
      {{- with $policy.metricsFrom }}
      from: {{ toJson . }}
      {{- end }}
    {{- end }}
  {{- if and $isService $policy.restrictEgress }}
  egress:
    - ports: [{port: 53, protocol: UDP}, {port: 53, protocol: TCP}]
    - to:
        - podSelector:
            matchLabels: {{- include "scrubjay.release" $ | nindent 14 }}
    {{- range $policy.egress }}
    - {{ toJson . }}
    {{- end }}
  {{- end }}
{{- end }}
{{- end }}
