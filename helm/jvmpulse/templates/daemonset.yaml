{{- if eq .Values.mode "daemonset" }}
{{- if or .Values.gcLog.enabled .Values.app.image }}
{{- fail "app.image and gcLog.enabled need mode: sidecar; a DaemonSet starts no JVM and cannot set one's flags" }}
{{- end }}
apiVersion: apps/v1
kind: DaemonSet
metadata: {{- include "jvmpulse.metadata" (dict "root" .) | nindent 2 }}
spec:
  selector:
    matchLabels: {{- include "jvmpulse.podLabels" . | nindent 6 }}
  updateStrategy:
    rollingUpdate: {maxUnavailable: 25%}
  template:
    {{- include "jvmpulse.podTemplate" . | nindent 4 }}
      hostPID: true
      containers:
        - {{ include "jvmpulse.container" . | indent 10 | trim }}
          readinessProbe: {{- include "jvmpulse.probe" (dict "root" . "path" "/-/ready") | nindent 12 }}
          resources: {{- toYaml .Values.daemonset.resources | nindent 12 }}
          securityContext: {{- include "jvmpulse.tracingContext" . | nindent 12 }}
      volumes: {{- include "jvmpulse.volumes" . | nindent 8 }}
        {{- range $name, $path := include "jvmpulse.hostFolders" . | fromYaml }}
        - {name: {{ $name }}, hostPath: {path: {{ $path }}, type: Directory}}
        {{- end }}
{{- end }}
