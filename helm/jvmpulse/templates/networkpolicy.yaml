{{- if .Values.networkPolicy.enabled }}
{{- if eq .Values.mode "none" }}
{{- fail "networkPolicy would close your application's ports under mode: none; add the exporter's port to your own policy" }}
{{- end }}
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata: {{- include "jvmpulse.metadata" (dict "root" .) | nindent 2 }}
spec:
  podSelector:
    matchLabels: {{- include "jvmpulse.podLabels" . | nindent 6 }}
  # The exporter opens no connection, so a pod of its own needs no egress.
  policyTypes: [Ingress{{ if eq .Values.mode "daemonset" }}, Egress{{ end }}]
  ingress:
    - from: {{- toYaml .Values.networkPolicy.from | nindent 8 }}
      ports:
        - port: {{ .Values.port }}
    {{- with .Values.app.ports }}
    - ports:
        {{- range . }}
        - {port: {{ .containerPort }}, protocol: {{ .protocol | default "TCP" }}}
        {{- end }}
    {{- end }}
{{- end }}
