apiVersion: apps/v1
kind: Deployment
metadata: {name: web, labels: {jvmpulse/sidecar: "true"}}
spec:
  selector: {matchLabels: {app: web}}
  template:
    metadata: {labels: {app: web}}
    spec:
      securityContext: {runAsUser: 1000, runAsGroup: 1000, runAsNonRoot: true, seccompProfile: {type: RuntimeDefault}}
      initContainers:
        - name: migrate
          image: migrate:1
          resources: {limits: {cpu: 2, memory: 1Gi}}
          securityContext: {allowPrivilegeEscalation: false, capabilities: {drop: [ALL]}}
      containers:
        - name: app
          image: shop:1
          resources: {limits: {cpu: 2, memory: 1Gi}}
          securityContext: {allowPrivilegeEscalation: false, capabilities: {drop: [ALL]}}
---
apiVersion: apps/v1
kind: StatefulSet
metadata: {name: store, labels: {jvmpulse/sidecar: "true"}}
spec:
  selector: {matchLabels: {app: store}}
  template:
    metadata:
      labels: {app: store}
      annotations:
        prometheus.io/scrape: "true"
        prometheus.io/port: "8080"
        prometheus.io/path: /actuator/prometheus
        cluster-autoscaler.kubernetes.io/safe-to-evict-local-volumes: cache,jvmpulse-record
    spec:
      securityContext: {runAsUser: 1000, runAsGroup: 1000, runAsNonRoot: true, seccompProfile: {type: RuntimeDefault}}
      initContainers:
        - {name: migrate, image: "migrate:1", securityContext: {allowPrivilegeEscalation: false, capabilities: {drop: [ALL]}}}
      containers:
        - name: app
          image: shop:1
          resources: {requests: {cpu: 2}}
          securityContext: {allowPrivilegeEscalation: false, capabilities: {drop: [ALL]}}
---
apiVersion: batch/v1
kind: Job
metadata: {name: nightly, labels: {jvmpulse/sidecar: "true", jvmpulse/pod-class: BestEffort}}
spec:
  template:
    metadata: {labels: {app: nightly}}
    spec:
      restartPolicy: Never
      securityContext: {runAsUser: 1000, runAsGroup: 1000, runAsNonRoot: true, seccompProfile: {type: RuntimeDefault}}
      containers:
        - {name: app, image: "shop:1", securityContext: {allowPrivilegeEscalation: false, capabilities: {drop: [ALL]}}}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: unlabelled}
spec:
  selector: {matchLabels: {app: unlabelled}}
  template:
    metadata: {labels: {app: unlabelled}}
    spec:
      securityContext: {runAsUser: 1000, runAsGroup: 1000, runAsNonRoot: true, seccompProfile: {type: RuntimeDefault}}
      containers:
        - {name: app, image: "shop:1", securityContext: {allowPrivilegeEscalation: false, capabilities: {drop: [ALL]}}}
