{{- $jvmpulse := .Subcharts.jvmpulse }}
apiVersion: apps/v1
kind: Deployment
metadata: {name: shop}
spec:
  selector:
    matchLabels: {app: shop}
  template:
    metadata:
      labels:
        app: shop
        {{- include "jvmpulse.podLabels" $jvmpulse | nindent 8 }}
      annotations: {{- include "jvmpulse.podAnnotations" $jvmpulse | nindent 8 }}
    spec:
      shareProcessNamespace: true
      securityContext: {runAsUser: 1000, runAsGroup: 1000, runAsNonRoot: true, seccompProfile: {type: RuntimeDefault}}
      initContainers: {{- include "jvmpulse.sidecar" $jvmpulse | nindent 8 }}
      volumes: {{- include "jvmpulse.volumes" $jvmpulse | nindent 8 }}
      containers:
        - name: shop
          image: shop:1
          securityContext: {allowPrivilegeEscalation: false, capabilities: {drop: [ALL]}}
          env: {{- include "jvmpulse.appEnv" $jvmpulse | nindent 12 }}
          volumeMounts: {{- include "jvmpulse.appVolumeMounts" $jvmpulse | nindent 12 }}
