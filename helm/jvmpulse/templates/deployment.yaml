{{- if eq .Values.mode "sidecar" }}
{{- if and .Values.sidecar.native (semverCompare "<1.29.0-0" .Capabilities.KubeVersion.Version) }}
{{- fail "native sidecars need Kubernetes 1.29; set sidecar.native=false" }}
{{- end }}
apiVersion: apps/v1
kind: Deployment
metadata: {{- include "jvmpulse.metadata" (dict "root" .) | nindent 2 }}
spec:
  replicas: {{ .Values.app.replicas }}
  selector:
    matchLabels: {{- include "jvmpulse.podLabels" . | nindent 6 }}
  template:
    {{- include "jvmpulse.podTemplate" . | nindent 4 }}
      shareProcessNamespace: true
      # The kernel shows a process's files only to one with the same uid and gid.
      securityContext:
        runAsNonRoot: true
        runAsUser: {{ int .Values.app.uid }}
        runAsGroup: {{ int .Values.app.gid }}
        fsGroup: {{ int .Values.app.gid }}
        seccompProfile: {type: RuntimeDefault}
      containers: {{- include "jvmpulse.appContainer" . | nindent 8 }}
      {{- if .Values.sidecar.native }}
      initContainers:
      {{- end }}
        {{- include "jvmpulse.sidecar" . | nindent 8 }}
      volumes:
        {{- include "jvmpulse.volumes" . | nindent 8 }}
        {{- with .Values.app.volumes }}
        {{- toYaml . | nindent 8 }}
        {{- end }}
{{- with .Values.app.ports }}
---
apiVersion: v1
kind: Service
metadata: {{- include "jvmpulse.metadata" (dict "root" $) | nindent 2 }}
spec:
  selector: {{- include "jvmpulse.podLabels" $ | nindent 4 }}
  ports:
    {{- range . }}
    - name: {{ .name | default (print "port-" (int .containerPort)) }}
      port: {{ .containerPort }}
      protocol: {{ .protocol | default "TCP" }}
    {{- end }}
{{- end }}
{{- end }}
