{{- if .Values.dashboards.enabled }}
{{- range $path, $_ := .Files.Glob "files/grafana/*.json" }}
{{- $suffix := base $path | trimPrefix "jvmpulse-" | trimSuffix ".json" | print "dashboard-" }}
---
apiVersion: v1
kind: ConfigMap
metadata:
  {{- include "jvmpulse.metadata" (dict "root" $ "suffix" $suffix "labels" $.Values.dashboards.labels) | nindent 2 }}
  {{- with $.Values.dashboards.annotations }}
  annotations: {{- toYaml . | nindent 4 }}
  {{- end }}
data:
  {{ base $path }}: |
    {{- $.Files.Get $path | trim | nindent 4 }}
{{- end }}
{{- end }}
