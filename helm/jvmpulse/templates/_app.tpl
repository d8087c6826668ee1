{{/* app.env, with the GC log's flags joined to the user's own value of the same variable. */}}
{{- define "jvmpulse.mergedEnv" -}}
{{- $added := include "jvmpulse.appEnv" . | fromYamlArray }}
{{- $env := list }}
{{- range .Values.app.env }}
  {{- if and $.Values.gcLog.enabled (eq .name $.Values.gcLog.variable) }}
    {{- if .valueFrom }}
      {{- fail (print "gcLog cannot add to " .name ", which app.env sets by valueFrom; change gcLog.variable") }}
    {{- end }}
    {{- $env = append $env (dict "name" .name "value" (print (.value | default "") " " $.Values.gcLog.flags)) }}
    {{- $added = list }}
  {{- else }}
    {{- $env = append $env . }}
  {{- end }}
{{- end }}
{{- concat $env $added | toYaml }}
{{- end }}

{{- define "jvmpulse.appContainer" -}}
{{- $app := .Values.app }}
{{- $container := pick $app "command" "args" "ports" "resources" "securityContext" }}
{{- $_ := set $container "name" "app" }}
{{- $_ = set $container "image" (required "mode: sidecar needs app.image, your Java service's image" $app.image) }}
{{- $_ = set $container "env" (include "jvmpulse.mergedEnv" . | fromYamlArray) }}
{{- $_ = set $container "volumeMounts" (concat $app.volumeMounts (include "jvmpulse.appVolumeMounts" . | fromYamlArray)) }}
{{- range $key, $value := $container }}
  {{- if not $value }}{{ $_ = unset $container $key }}{{ end }}
{{- end }}
{{- list (merge dict $app.extra $container) | toYaml }}
{{- end }}
