apiVersion: batch/v1
kind: Job
metadata: {name: nightly, namespace: strict, labels: {jvmpulse/sidecar: "true"}}
spec:
  backoffLimit: 0
  template:
    spec:
      restartPolicy: Never
      securityContext: {runAsUser: 1000, runAsGroup: 1000, runAsNonRoot: true, seccompProfile: {type: RuntimeDefault}}
      containers:
        - name: report
          image: registry.test/service:1
          args: [Service]
          resources: {limits: {cpu: 400m, memory: 128Mi}}
          securityContext: {allowPrivilegeEscalation: false, capabilities: {drop: [ALL]}}
