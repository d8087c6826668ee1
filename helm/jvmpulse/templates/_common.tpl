{{- define "jvmpulse.fullname" -}}
{{- $name := contains "jvmpulse" .Release.Name | ternary .Release.Name (print .Release.Name "-jvmpulse") -}}
{{- .Values.fullnameOverride | default $name | trunc 63 | trimSuffix "-" -}}
{{- end }}

{{- define "jvmpulse.labels" -}}
app.kubernetes.io/name: jvmpulse
app.kubernetes.io/instance: {{ .Release.Name | quote }}
app.kubernetes.io/version: {{ .Chart.AppVersion | quote }}
app.kubernetes.io/managed-by: {{ .Release.Service }}
helm.sh/chart: {{ print .Chart.Name "-" .Chart.Version | replace "+" "_" }}
{{- end }}

{{/* The metadata of an object. Takes root, and optionally suffix and labels. */}}
{{- define "jvmpulse.metadata" -}}
name: {{ include "jvmpulse.fullname" .root }}{{ with .suffix }}-{{ . }}{{ end }}
namespace: {{ .root.Release.Namespace | quote }}
labels:
  {{- merge dict (.labels | default dict) (include "jvmpulse.labels" .root | fromYaml) | toYaml | nindent 2 }}
{{- end }}

{{/* The content of --web.config.file; empty when there is neither TLS nor a user. */}}
{{- define "jvmpulse.webConfig" -}}
{{- with .Values.web }}
{{- if .tlsSecret }}
tls_server_config:
  cert_file: /etc/jvmpulse/tls/tls.crt
  key_file: /etc/jvmpulse/tls/tls.key
  min_version: {{ .minVersion }}
  {{- if .requireClientCertificate }}
  client_auth_type: RequireAndVerifyClientCert
  client_ca_file: /etc/jvmpulse/tls/ca.crt
  {{- end }}
{{- else if .requireClientCertificate }}
{{- fail "web.requireClientCertificate needs web.tlsSecret" }}
{{- end }}
{{- with .basicAuthUsers }}
basic_auth_users: {{- toYaml . | nindent 2 }}
{{- end }}
{{- end }}
{{- end }}

{{- define "jvmpulse.scheme" -}}
{{ if .Values.web.tlsSecret }}https{{ else }}http{{ end }}
{{- end }}

{{/* Takes root and path. The kubelet has no client certificate, so with mutual TLS it can only connect. */}}
{{- define "jvmpulse.probe" -}}
{{- if .root.Values.web.requireClientCertificate -}}
tcpSocket: {port: {{ .root.Values.port }}}
{{- else -}}
httpGet: {path: {{ .path }}, port: {{ .root.Values.port }}, scheme: {{ include "jvmpulse.scheme" .root | upper }}}
{{- end }}
timeoutSeconds: 5
{{- end }}

{{/*
The node's folders that the DaemonSet mounts under /host, by the name of their volume. The defaults are repeated
for `helm upgrade --reuse-values`, which knows only the values of the older chart.
*/}}
{{- define "jvmpulse.hostFolders" -}}
{{- if eq .Values.mode "daemonset" }}
{{- if dig "podLogs" true .Values.daemonset }}
pod-logs: /var/log/pods
container-logs: /var/log/containers
{{- if .Values.daemonset.dockerLogs }}
docker-logs: /var/lib/docker/containers
{{- end }}
{{- end }}
{{- if dig "cgroups" true .Values.daemonset }}
cgroups: /sys/fs/cgroup
{{- end }}
{{- end }}
{{- end }}

{{/* The flags that decide what is read, which `jvmpulse check` needs too. */}}
{{- define "jvmpulse.readingFlags" -}}
--config.file=/etc/jvmpulse/config/jvmpulse.yml
{{- if contains "pod-logs" (include "jvmpulse.hostFolders" .) }} --path.logs=/host/var/log{{ end }}
{{- if .Values.readMemory }} --read-memory{{ end }}
{{- end }}

{{/* daemonset.securityContext, with the capability for profiles if they are enabled. */}}
{{- define "jvmpulse.tracingContext" -}}
{{- $context := deepCopy .Values.daemonset.securityContext }}
{{- $profiling := .Values.profiling | default dict }}
{{- if $profiling.enabled }}
{{- $capabilities := $context.capabilities | default dict }}
{{- $added := append ($capabilities.add | default list) ($profiling.capability | default "PERFMON") | uniq }}
{{- $_ := set $context "capabilities" (set $capabilities "add" $added) }}
{{- end }}
{{- toYaml $context }}
{{- end }}

{{/* The fields of the exporter's container that every mode shares. */}}
{{- define "jvmpulse.container" -}}
name: jvmpulse
image: {{ print .Values.image.repository ":" (.Values.image.tag | default .Chart.AppVersion) | quote }}
imagePullPolicy: {{ .Values.image.pullPolicy }}
args:
  - --web.listen-address=:{{ .Values.port }}
  {{- range include "jvmpulse.readingFlags" . | splitList " " }}
  - {{ . }}
  {{- end }}
  {{- if include "jvmpulse.webConfig" . }}
  - --web.config.file=/etc/jvmpulse/config/web.yml
  {{- end }}
  {{- range include "jvmpulse.storageFlags" . | fromYamlArray }}
  - {{ . }}
  {{- end }}
  {{- if include "jvmpulse.hasDropInLabels" . }}
  - --metrics.drop-in-labels
  {{- end }}
  {{- range .Values.extraArgs }}
  - {{ quote . }}
  {{- end }}
env:
  {{- if ne .Values.mode "daemonset" }}
  - {name: JVMPULSE_POD_NAME, valueFrom: {fieldRef: {fieldPath: metadata.name}}}
  - {name: JVMPULSE_POD_NAMESPACE, valueFrom: {fieldRef: {fieldPath: metadata.namespace}}}
  {{- end }}
  - {name: STATE_DIRECTORY, value: /var/lib/jvmpulse}
ports:
  - {name: jvmpulse, containerPort: {{ .Values.port }}}
livenessProbe: {{- include "jvmpulse.probe" (dict "root" . "path" "/-/healthy") | nindent 2 }}
volumeMounts:
  - {name: jvmpulse-config, mountPath: /etc/jvmpulse/config, readOnly: true}
  {{- if include "jvmpulse.recordVolume" . }}
  - {name: jvmpulse-record, mountPath: /var/lib/jvmpulse}
  {{- end }}
  {{- if .Values.web.tlsSecret }}
  - {name: jvmpulse-tls, mountPath: /etc/jvmpulse/tls, readOnly: true}
  {{- end }}
  {{- if .Values.gcLog.enabled }}
  - {name: jvmpulse-gc-log, mountPath: /var/log/jvm, readOnly: true}
  {{- end }}
  {{- range $name, $path := include "jvmpulse.hostFolders" . | fromYaml }}
  - name: {{ $name }}
    mountPath: /host{{ $path }}
    readOnly: true
    {{- if and (eq $name "cgroups") (semverCompare ">=1.31.0-0" $.Capabilities.KubeVersion.Version) }}
    recursiveReadOnly: IfPossible  # on cgroup v1, each controller is a mount below it
    {{- end }}
  {{- end }}
{{- end }}

{{/* The DaemonSet's tolerations and affinity. The default is repeated for `helm upgrade --reuse-values`. */}}
{{- define "jvmpulse.nodePlacement" -}}
{{- if eq .Values.mode "daemonset" }}
{{- $own := dig "tolerations" (list (dict "effect" "NoSchedule" "operator" "Exists")) .Values.daemonset }}
{{- $affinity := .Values.affinity | default dict }}
tolerations: {{ concat (.Values.tolerations | default list) ($own | default list) | uniq | toJson }}
affinity:
  {{- with $affinity }}
  {{- toYaml . | nindent 2 }}
  {{- end }}
  {{- if not (hasKey $affinity "nodeAffinity") }}
  nodeAffinity:
    requiredDuringSchedulingIgnoredDuringExecution:
      nodeSelectorTerms:
        - matchExpressions:
            - {key: eks.amazonaws.com/compute-type, operator: NotIn, values: [fargate]}
            - {key: type, operator: NotIn, values: [virtual-kubelet]}
  {{- end }}
{{- end }}
{{- end }}

{{/* The pod template of the chart's own workloads, as far as they agree. */}}
{{- define "jvmpulse.podTemplate" -}}
metadata:
  labels:
    {{- $own := print (include "jvmpulse.labels" .) "\n" (include "jvmpulse.podLabels" .) | fromYaml }}
    {{- merge dict .Values.podLabels $own | toYaml | nindent 4 }}
  annotations:
    {{- $annotations := merge dict .Values.podAnnotations (include "jvmpulse.podAnnotations" . | fromYaml) }}
    {{- if and .Values.scrapeAnnotations (hasKey $annotations "prometheus.io/port") }}
      {{- $annotations = merge $annotations (dict "prometheus.io/scrape" "true") }}
    {{- end }}
    {{- toYaml $annotations | nindent 4 }}
spec:
  automountServiceAccountToken: false
  {{- $fields := pick .Values "imagePullSecrets" "nodeSelector" "tolerations" "affinity" "priorityClassName" }}
  {{- range $key, $value := include "jvmpulse.nodePlacement" . | fromYaml }}
    {{- $_ := set $fields $key $value }}
  {{- end }}
  {{- range $key, $value := $fields }}
  {{- with $value }}
  {{ $key }}: {{- toYaml . | nindent 4 }}
  {{- end }}
  {{- end }}
{{- end }}
