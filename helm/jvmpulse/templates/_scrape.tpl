{{/* How Prometheus finds the exporter, and what it calls the JVMs. */}}

{{- define "jvmpulse.scrapeAnnotations" -}}
prometheus.io/scrape: "true"
prometheus.io/port: {{ .Values.port | int | quote }}
prometheus.io/scheme: {{ include "jvmpulse.scheme" . }}
{{- end }}

{{/* What carries those: pod, service or nothing. A pod's annotations can name only one port. */}}
{{- define "jvmpulse.annotatedObject" -}}
{{- $ownPort := .Values.port | int | toString }}
{{- $isApps := ne (dig "prometheus.io/port" $ownPort (.Values.podAnnotations | default dict)) $ownPort }}
{{- if not .Values.scrapeAnnotations }}
{{- else if or .Values.scrapeService (and (eq .Values.mode "sidecar") $isApps) }}service
{{- else }}pod
{{- end }}
{{- end }}

{{/* A Service's name has at most 63 characters. */}}
{{- define "jvmpulse.scrapeServiceName" -}}
{{ include "jvmpulse.fullname" . | trunc 56 }}-scrape
{{- end }}

{{/* Empty for a sidecar, whose scrape has the JVM's address and pod already. */}}
{{- define "jvmpulse.hasDropInLabels" -}}
{{- if and (eq .Values.mode "daemonset") (dig "dropInLabels" true .Values.daemonset) }}true{{ end }}
{{- end }}

{{/* The metric_relabel_configs of scrape.yml, in the Operator's spelling. */}}
{{- define "jvmpulse.dropInRelabelings" -}}
{{- if include "jvmpulse.hasDropInLabels" . }}
{{- $job := first (.Files.Get "files/prometheus/scrape.yml" | fromYaml).scrape_configs }}
{{- range $job.metric_relabel_configs }}
- action: replace
  sourceLabels: {{ toJson .source_labels }}
  regex: {{ toJson .regex }}
  targetLabel: {{ .target_label }}
  replacement: {{ .replacement | default "$1" }}
{{- end }}
{{- end }}
{{- end }}
