# The kind and the name are placeholders: kustomization.yaml picks the workloads.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: any
spec:
  template:
    metadata:
      labels:
        jvmpulse/annotated: service
      annotations:
        jvmpulse/patching: "true"  # kustomization.yaml removes it
    spec:
      shareProcessNamespace: true
      initContainers:
        - name: jvmpulse
          image: jvmpulse:0.2.0
          restartPolicy: Always
          env:
            - {name: JVMPULSE_POD_NAME, valueFrom: {fieldRef: {fieldPath: metadata.name}}}
            - {name: JVMPULSE_POD_NAMESPACE, valueFrom: {fieldRef: {fieldPath: metadata.namespace}}}
            - {name: STATE_DIRECTORY, value: /var/lib/jvmpulse}
          volumeMounts:
            - {name: jvmpulse-record, mountPath: /var/lib/jvmpulse}
          ports:
            - {name: jvmpulse, containerPort: 10147}
          livenessProbe:
            httpGet: {path: /-/healthy, port: 10147, scheme: HTTP}
            timeoutSeconds: 5
          # With these equal, a Guaranteed pod stays Guaranteed.
          resources:
            requests: {cpu: 100m, memory: 96Mi}
            limits: {cpu: 100m, memory: 96Mi}
          # The uid and gid come from the pod's securityContext, and must be the JVM's.
          securityContext:
            runAsNonRoot: true
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            seccompProfile: {type: RuntimeDefault}
            capabilities: {drop: [ALL]}
      volumes:
        # Keep it above --storage.max-size, which is 256MiB by default. Past this limit the pod is evicted.
        - name: jvmpulse-record
          emptyDir: {sizeLimit: 384Mi}
