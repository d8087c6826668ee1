{{- if eq (include "jvmpulse.annotatedObject" .) "service" }}
apiVersion: v1
kind: Service
metadata:
  name: {{ include "jvmpulse.scrapeServiceName" . }}
  {{- omit (include "jvmpulse.metadata" (dict "root" .) | fromYaml) "name" | toYaml | nindent 2 }}
  annotations: {{- include "jvmpulse.scrapeAnnotations" . | nindent 4 }}
spec:
  clusterIP: None
  publishNotReadyAddresses: true  # a JVM that is not ready is the one to watch
  selector: {{- include "jvmpulse.podLabels" . | nindent 4 }}
  ports:
    - {name: jvmpulse, port: {{ .Values.port }}}
{{- end }}
