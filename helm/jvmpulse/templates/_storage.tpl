{{/* The record. The defaults are repeated for `helm upgrade --reuse-values`, which knows only the older chart's values. */}}
{{- define "jvmpulse.storage" -}}
{{- $defaults := dict "enabled" true "maxSize" "256Mi" "retention" "14d" "hostPath" "" "volume" dict }}
{{- $storage := dict }}
{{- range $key, $default := $defaults }}
  {{- $_ := set $storage $key (dig $key $default ($.Values.storage | default dict)) }}
{{- end }}
{{- /* A record that outgrew its emptyDir would have the pod evicted, and one outside its volume would be lost. */}}
{{- $own := concat (keys .Values.config) .Values.extraArgs }}
{{- if kindIs "map" .Values.config.storage }}
  {{- range keys .Values.config.storage }}{{ $own = append $own (print "storage." .) }}{{ end }}
{{- end }}
{{- if regexMatch "(?im)^(--)?storage\\.(max[-_]size|path)" (join "\n" $own) }}
  {{- fail "set the record's size with storage.maxSize and its place with storage.volume, not in config or extraArgs" }}
{{- end }}
{{- toYaml $storage }}
{{- end }}

{{/* Items for the exporter's args. Those that would repeat its defaults are left out. */}}
{{- define "jvmpulse.storageFlags" -}}
{{- with include "jvmpulse.storage" . | fromYaml }}
{{- if not .enabled }}
- --no-storage
{{- end }}
{{- if ne .maxSize "256Mi" }}
- --storage.max-size={{ .maxSize }}B
{{- end }}
{{- if ne .retention "14d" }}
- --storage.retention={{ .retention }}
{{- end }}
{{- end }}
{{- end }}

{{/* The source of the record's volume; empty without storage. */}}
{{- define "jvmpulse.recordVolume" -}}
{{- $storage := include "jvmpulse.storage" . | fromYaml }}
{{- $onNode := eq .Values.mode "daemonset" }}
{{- /* The kubelet makes a host path that only root may write. */}}
{{- $isRoot := eq (dig "runAsUser" 65532 (.Values.daemonset.securityContext | default dict) | int) 0 }}
{{- if not $storage.enabled }}
{{- else if $storage.volume }}
  {{- toYaml $storage.volume }}
{{- else if and $onNode (or $isRoot $storage.hostPath) }}
  {{- $own := printf "/var/lib/jvmpulse-pods/%s_%s" .Release.Namespace (include "jvmpulse.fullname" .) -}}
hostPath: {path: {{ $storage.hostPath | default $own | quote }}, type: DirectoryOrCreate}
{{- else }}
  {{- $mebibytes := div (include "jvmpulse.amount" $storage.maxSize | float64 | int64) 1048576 -}}
emptyDir: {sizeLimit: {{ add $mebibytes (div $mebibytes 4) 64 }}Mi}
{{- end }}
{{- end }}
