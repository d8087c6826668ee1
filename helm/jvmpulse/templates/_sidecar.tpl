{{/* The templates in this file are for other charts too, which pass .Subcharts.jvmpulse (README.md). */}}

{{/* The label by which the PodMonitor and the NetworkPolicy find the pod. */}}
{{- define "jvmpulse.podLabels" -}}
jvmpulse/instance: {{ include "jvmpulse.fullname" . | quote }}
{{- end }}

{{- define "jvmpulse.podAnnotations" -}}
checksum/jvmpulse: {{ print (toYaml .Values.config) (include "jvmpulse.webConfig" .) | sha256sum | quote }}
{{- if and (ne .Values.mode "daemonset") (include "jvmpulse.recordVolume" .) }}
cluster-autoscaler.kubernetes.io/safe-to-evict-local-volumes: jvmpulse-record
{{- end }}
{{- if eq (include "jvmpulse.annotatedObject" .) "pod" }}
{{ include "jvmpulse.scrapeAnnotations" . }}
{{- end }}
{{- end }}

{{/*
One item for initContainers, or for containers when sidecar.native is false. It has no startup or readiness
probe, which would hold back the application's start and its traffic.
*/}}
{{- define "jvmpulse.sidecar" -}}
- {{ include "jvmpulse.container" . | indent 2 | trim }}
  {{- if .Values.sidecar.native }}
  restartPolicy: Always
  {{- end }}
  resources: {{- include "jvmpulse.sidecarResources" . | nindent 4 }}
  {{- $tracing := merge (dict "runAsNonRoot" false) (omit (include "jvmpulse.tracingContext" . | fromYaml) "runAsNonRoot") }}
  {{- $traces := or .Values.readMemory (.Values.profiling | default dict).enabled | default false }}
  securityContext: {{- toYaml ($traces | ternary $tracing .Values.sidecar.securityContext) | nindent 4 }}
{{- end }}

{{/* Items for the pod's volumes. */}}
{{- define "jvmpulse.volumes" -}}
- name: jvmpulse-config
  projected:
    sources:
      - configMap: {name: {{ include "jvmpulse.fullname" . }}}
      {{- if include "jvmpulse.webConfig" . }}
      - secret: {name: {{ include "jvmpulse.fullname" . }}-web}
      {{- end }}
{{- with include "jvmpulse.recordVolume" . }}
- name: jvmpulse-record
  {{- nindent 2 . }}
{{- end }}
{{- with .Values.web.tlsSecret }}
- name: jvmpulse-tls
  secret: {secretName: {{ quote . }}}
{{- end }}
{{- if .Values.gcLog.enabled }}
- name: jvmpulse-gc-log
  emptyDir: {sizeLimit: {{ .Values.gcLog.sizeLimit }}}
{{- end }}
{{- end }}

{{/* Items for the Java container's env and volumeMounts; empty unless gcLog.enabled. */}}
{{- define "jvmpulse.appEnv" -}}
{{- if .Values.gcLog.enabled -}}
- {name: {{ .Values.gcLog.variable }}, value: {{ quote .Values.gcLog.flags }}}
{{- end }}
{{- end }}

{{- define "jvmpulse.appVolumeMounts" -}}
{{- if .Values.gcLog.enabled -}}
- {name: jvmpulse-gc-log, mountPath: /var/log/jvm}
{{- end }}
{{- end }}
