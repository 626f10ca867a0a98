{{- range $name, $service := .Values.services }}
{{- $it := list $ $name }}
{{- $pod := mergeOverwrite (deepCopy $.Values.pods) $service }}
{{- $image := printf "%s:%s" $.Values.image.repository (toString ($.Values.image.tag | default $.Chart.AppVersion)) }}
{{- $ca := $.Values.privateCA }}
---
apiVersion: apps/v1
kind: Deployment
metadata: {{- include "scrubjay.metadata" $it | nindent 2 }}
spec:
  {{- if not $service.autoscaling.enabled }}
  replicas: {{ $service.replicas }}
  {{- end }}
  # An old pod stays until DNS has had time to tell the callers of the new one.
  minReadySeconds: 30
  {{- if and (eq $name "search") (eq $.Values.stores.qdrant.mode "edge") }}
  strategy: {type: Recreate}
  {{- else }}
  strategy: {type: RollingUpdate, rollingUpdate: {maxSurge: 1, maxUnavailable: 0}}
  {{- end }}
  selector:
    matchLabels: {{- include "scrubjay.selector" $it | nindent 6 }}
  template:
    metadata:
      labels: {{- include "scrubjay.labels" $it | nindent 8 }}
      {{- with $pod.annotations }}
      annotations: {{ toJson . }}
      {{- end }}
    spec:
      {{- include "scrubjay.podDefaults" $ | nindent 6 }}
      {{- range $key, $value := pick $pod "nodeSelector" "tolerations" "affinity" "priorityClassName" }}
      {{- with $value }}
      {{ $key }}: {{ toJson . }}
      {{- end }}
      {{- end }}
      topologySpreadConstraints:
        - topologyKey: kubernetes.io/hostname
          maxSkew: 1
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels: {{- include "scrubjay.selector" $it | nindent 14 }}
      # The pause before the stop, and the 22 s that a process may take to drain.
      terminationGracePeriodSeconds: 40
      {{- if $ca.secret }}
      # SSL_CERT_FILE replaces the public certificates, so both kinds go into one file.
      initContainers:
        - name: trust
          image: {{ quote $image }}
          imagePullPolicy: {{ $.Values.image.pullPolicy }}
          command: [sh, -c, 'cat /etc/ssl/certs/ca-certificates.crt /private-ca/ca.crt > {{ include "scrubjay.trusted" $ }}']
          securityContext: {{ toJson $.Values.securityContext }}
          resources: {{ toJson $service.resources }}
          volumeMounts:
            - {name: tmp, mountPath: /tmp}
            - {name: private-ca, mountPath: /private-ca, readOnly: true}
      {{- end }}
      containers:
        - name: {{ $name }}
          image: {{ quote $image }}
          imagePullPolicy: {{ $.Values.image.pullPolicy }}
          args: [serve, --service, {{ $name }}]
          env:
            {{- include "scrubjay.environment" $it | nindent 12 }}
            {{- range $pod.env }}
            - {{ toJson . }}
            {{- end }}
          ports:
            - {name: main, containerPort: {{ include "scrubjay.portOf" $it }}}
            - {name: metrics, containerPort: 9464}
          # Its own port answers, which is after the migrations. Those may take ten minutes.
          startupProbe:
            {{- if eq $name "gateway" }}
            httpGet: {path: /healthz, port: main}
            {{- else }}
            grpc: {port: {{ include "scrubjay.portOf" $it }}}
            {{- end }}
            periodSeconds: 2
            timeoutSeconds: 2
            failureThreshold: 300
          # It is not draining.
          readinessProbe:
            httpGet: {path: /readyz, port: metrics}
            periodSeconds: 5
            timeoutSeconds: 3
            failureThreshold: 2
          # Its loops are turning. A store's outage fails no probe.
          livenessProbe:
            httpGet: {path: /healthz, port: metrics}
            periodSeconds: 15
            timeoutSeconds: 10
            failureThreshold: 4
          # Callers go on sending for a moment after the pod has left its Service.
          lifecycle:
            preStop:
              exec: {command: [sleep, "10"]}
          securityContext: {{ toJson $.Values.securityContext }}
          resources: {{ toJson $service.resources }}
          volumeMounts:
            - {name: tmp, mountPath: /tmp}
            {{- range $pod.volumeMounts }}
            - {{ toJson . }}
            {{- end }}
      volumes:
        - {name: tmp, emptyDir: {}}
        {{- if $ca.secret }}
        - name: private-ca
          secret: {secretName: {{ quote $ca.secret }}, items: [{key: {{ quote $ca.key }}, path: ca.crt}]}
        {{- end }}
        {{- range $pod.volumes }}
        - {{ toJson . }}
        {{- end }}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: {{- include "scrubjay.metadata" $it | nindent 2 }}
spec:
  maxUnavailable: {{ $pod.maxUnavailable }}
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels: {{- include "scrubjay.selector" $it | nindent 6 }}
{{- end }}
