# Neither knows of jvmpulse.
apiVersion: apps/v1
kind: Deployment
metadata: {name: shop, namespace: sales}
spec:
  selector: {matchLabels: {app: shop}}
  template:
    metadata: {labels: {app: shop}}
    spec:
      containers:
        - name: web
          image: registry.test/service:1
          args: ["-Xlog:gc*", Service]
          resources: {requests: {cpu: 10m}, limits: {cpu: 300m, memory: 128Mi}}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: agent, namespace: free}
spec:
  selector: {matchLabels: {app: agent}}
  template:
    metadata: {labels: {app: agent}}
    spec:
      containers:
        - name: agent
          image: registry.test/service:1
          args: [Service]
          resources: {requests: {cpu: 10m}, limits: {cpu: 600m}}
          securityContext: {privileged: true}
