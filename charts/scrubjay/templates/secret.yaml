{{- if not .Values.existingSecret }}
{{- $it := list . "generated" }}
{{- $data := (lookup "v1" "Secret" .Release.Namespace (include "scrubjay.nameOf" $it)).data | default dict }}
{{- range omit .Values.credentials "encoderKey" }}
{{- if not (or .secret (hasKey $data .key)) }}
{{- $_ := set $data .key (randAlphaNum 40 | b64enc) }}
{{- end }}
{{- end }}
apiVersion: v1
kind: Secret
metadata:
  {{- include "scrubjay.metadata" $it | nindent 2 }}
  annotations:
    # The stores' volumes outlive an uninstall, and PostgreSQL's remembers its password.
    helm.sh/resource-policy: keep
data: {{- toYaml $data | nindent 2 }}
{{- end }}
