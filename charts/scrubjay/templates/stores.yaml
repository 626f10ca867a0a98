{{- range $name, $store := .Values.stores }}
{{- if eq $store.mode "bundled" }}
{{- $it := list $ $name }}
{{- $server := include (printf "scrubjay.server.%s" $name) $ | fromYaml }}
{{- $scratch := merge (dict "tmp" "/tmp") ($server.scratch | default dict) }}
---
apiVersion: v1
kind: Service
metadata: {{- include "scrubjay.metadata" $it | nindent 2 }}
spec:
  selector: {{- include "scrubjay.selector" $it | nindent 4 }}
  ports:
    - {name: main, port: {{ include "scrubjay.portOf" $it }}, targetPort: main}
---
apiVersion: apps/v1
kind: StatefulSet
metadata: {{- include "scrubjay.metadata" $it | nindent 2 }}
spec:
  serviceName: {{ include "scrubjay.nameOf" $it }}
  replicas: 1
  selector:
    matchLabels: {{- include "scrubjay.selector" $it | nindent 6 }}
  template:
    metadata:
      # Without the version, so that a new Scrubjay restarts no store.
      labels: {{- include "scrubjay.selector" $it | nindent 8 }}
    spec:
      {{- include "scrubjay.podDefaults" $ | nindent 6 }}
      containers:
        - name: {{ $name }}
          image: {{ quote $store.image }}
          {{- with $store.command }}
          command: {{ toJson . }}
          {{- end }}
          {{- with $store.args }}
          args: {{ toJson . }}
          {{- end }}
          env: {{ toJson $server.env }}
          ports:
            - {name: main, containerPort: {{ include "scrubjay.portOf" $it }}}
          startupProbe: {{ merge (dict "periodSeconds" 2 "timeoutSeconds" 5 "failureThreshold" 300) $server.ready | toJson }}
          readinessProbe: {{ merge (dict "periodSeconds" 5 "timeoutSeconds" 5) $server.ready | toJson }}
          livenessProbe: {tcpSocket: {port: main}, periodSeconds: 30, timeoutSeconds: 5}
          securityContext: {{ toJson $.Values.securityContext }}
          resources: {{ toJson $store.resources }}
          volumeMounts:
            - {name: data, mountPath: /data}
            {{- range $volume, $path := $scratch }}
            - {name: {{ $volume }}, mountPath: {{ $path }}}
            {{- end }}
            {{- if $server.sharedMemory }}
            - {name: shm, mountPath: /dev/shm}
            {{- end }}
      volumes:
        {{- with $server.sharedMemory }}
        - {name: shm, emptyDir: {medium: Memory, sizeLimit: {{ . }}}}
        {{- end }}
        {{- range $volume, $_ := $scratch }}
        - {name: {{ $volume }}, emptyDir: {}}
        {{- end }}
  volumeClaimTemplates:
    - apiVersion: v1
      kind: PersistentVolumeClaim
      metadata: {name: data}
      spec:
        accessModes: [ReadWriteOnce]
        {{- with $.Values.storageClass }}
        storageClassName: {{ quote . }}
        {{- end }}
        resources: {requests: {storage: {{ $store.storage }}}}
{{- end }}
{{- end }}
