# For workloads that also have the label jvmpulse/profiling: "true" (docs/rights.md). Kubernetes gives added
# capabilities only to root, so the namespace needs the privileged standard.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: any
spec:
  template:
    spec:
      initContainers:
        - name: jvmpulse
          securityContext:
            runAsUser: 0
            runAsNonRoot: false
            capabilities:
              add: [SYS_PTRACE, DAC_READ_SEARCH, PERFMON]
