{{- if .Values.podMonitor.enabled }}
apiVersion: monitoring.coreos.com/v1
kind: PodMonitor
metadata: {{- include "jvmpulse.metadata" (dict "root" . "labels" .Values.podMonitor.labels) | nindent 2 }}
spec:
  selector:
    matchLabels: {{- include "jvmpulse.podLabels" . | nindent 6 }}
  podMetricsEndpoints:
    {{- $node := dict "sourceLabels" (list "__meta_kubernetes_pod_node_name") "targetLabel" "node" "action" "replace" }}
    {{- $own := dict "port" "jvmpulse" "scheme" (include "jvmpulse.scheme" .) "interval" .Values.podMonitor.interval }}
    {{- /* So that the namespace, pod and container of jvmpulse_target_service_info stay the JVM's. */}}
    {{- $_ := set $own "honorLabels" (dig "honorLabels" true .Values.podMonitor.endpoint) }}
    {{- $endpoint := merge dict .Values.podMonitor.endpoint $own (dict "relabelings" (list $node)) }}
    {{- with include "jvmpulse.dropInRelabelings" . | fromYamlArray }}
      {{- $_ = set $endpoint "metricRelabelings" (concat . ($endpoint.metricRelabelings | default list)) }}
    {{- end }}
    {{- list $endpoint | toYaml | nindent 4 }}
{{- end }}
