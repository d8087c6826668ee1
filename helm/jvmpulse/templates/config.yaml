apiVersion: v1
kind: ConfigMap
metadata: {{- include "jvmpulse.metadata" (dict "root" .) | nindent 2 }}
data:
  jvmpulse.yml: |
    {{- toYaml .Values.config | nindent 4 }}
{{- with include "jvmpulse.webConfig" . }}
---
apiVersion: v1
kind: Secret
metadata: {{- include "jvmpulse.metadata" (dict "root" $ "suffix" "web") | nindent 2 }}
data:
  web.yml: {{ b64enc . }}
{{- end }}
