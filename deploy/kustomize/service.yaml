# A pod's annotations can name only one port. Where the application has them, this carries the sidecar's.
apiVersion: v1
kind: Service
metadata:
  name: jvmpulse-sidecars
  annotations:
    prometheus.io/scrape: "true"
    prometheus.io/port: "10147"
spec:
  clusterIP: None
  publishNotReadyAddresses: true  # a JVM that is not ready is the one to watch
  selector:
    jvmpulse/annotated: service
  ports:
    - {name: jvmpulse, port: 10147}
