{{/* The sidecar must leave its pod's quality-of-service class as it is. */}}

{{/* A quantity as a plain number, so that 1Gi and 1024Mi are equal. */}}
{{- define "jvmpulse.amount" -}}
{{- $unit := regexFind "[A-Za-z]*$" (toString .) }}
{{- $factors := dict "" 1 "m" 0.001 "k" 1e3 "M" 1e6 "G" 1e9 "T" 1e12 "Ki" 1024 "Mi" 1048576 "Gi" 1073741824 "Ti" 1099511627776 }}
{{- mulf (trimSuffix $unit (toString .)) (get $factors $unit | default 1) }}
{{- end }}

{{/* The class of a pod whose one container has these resources. A request that is left out equals the limit. */}}
{{- define "jvmpulse.classOf" -}}
{{- $given := 0 }}
{{- $fixed := 0 }}
{{- range $name := list "cpu" "memory" }}
  {{- $limit := get ($.limits | default dict) $name | default 0 }}
  {{- $request := include "jvmpulse.amount" (dig $name $limit ($.requests | default dict) | default 0) }}
  {{- $limit = include "jvmpulse.amount" $limit }}
  {{- if or (ne $limit "0") (ne $request "0") }}
    {{- $given = add1 $given }}
    {{- if eq $limit $request }}{{ $fixed = add1 $fixed }}{{ end }}
  {{- end }}
{{- end }}
{{- if eq $fixed 2 }}Guaranteed{{ else if $given }}Burstable{{ else }}BestEffort{{ end }}
{{- end }}

{{- define "jvmpulse.defaultResources" -}}
{requests: {cpu: 5m, memory: 56Mi}, limits: {memory: 96Mi}}
{{- end }}

{{/* `helm upgrade --reuse-values` keeps the defaults of 0.1.0, which leave no room for a trace of the heap. */}}
{{- define "jvmpulse.givenResources" -}}
{{- $released := dict "requests" (dict "cpu" "5m" "memory" "24Mi") "limits" (dict "memory" "64Mi") }}
{{- $given := .Values.sidecar.resources | default dict }}
{{- deepEqual $given $released | ternary (include "jvmpulse.defaultResources" .) (toYaml $given) }}
{{- end }}

{{- define "jvmpulse.podClass" -}}
{{- $isDefault := deepEqual (include "jvmpulse.givenResources" . | fromYaml) (include "jvmpulse.defaultResources" . | fromYaml) }}
{{- $own := eq .Values.mode "sidecar" | ternary (include "jvmpulse.classOf" (.Values.app.resources | default dict)) "" }}
{{- if .Values.sidecar.podClass }}
  {{- .Values.sidecar.podClass }}
{{- else if and (ne $own "Guaranteed") (not $isDefault) }}
  {{- "Burstable" }}{{/* which takes the user's resources as they are */}}
{{- else }}
  {{- $own | default "Guaranteed" }}{{/* another chart's pod: this keeps a Burstable one's class too */}}
{{- end }}
{{- end }}

{{- define "jvmpulse.sidecarResources" -}}
{{- $class := include "jvmpulse.podClass" . }}
{{- $resources := include "jvmpulse.givenResources" . | fromYaml }}
{{- if eq $class "Guaranteed" }}
  {{- $requests := $resources.requests | default dict }}
  {{- $cpu := gt (include "jvmpulse.amount" ($requests.cpu | default 0) | float64) 0.1 | ternary $requests.cpu "100m" }}
  {{- $limits := merge dict ($resources.limits | default dict) (dict "cpu" $cpu "memory" ($requests.memory | default "96Mi")) }}
  {{- $resources = merge (dict "limits" $limits "requests" (pick $limits "cpu" "memory")) $resources }}
{{- else if eq $class "BestEffort" }}
  {{- $resources = dict }}
{{- end }}
{{- toYaml $resources }}
{{- end }}
