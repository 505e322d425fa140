apiVersion: v1
kind: Service
metadata:
  name: s3
spec:
  selector: { app.kubernetes.io/name: s3 }
  ports:
    - { name: s3, port: 8333 }
---
apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: s3
spec:
  serviceName: s3
  selector:
    matchLabels: { app.kubernetes.io/name: s3 }
  template:
    metadata:
      labels: { app.kubernetes.io/name: s3 }
    spec:
      automountServiceAccountToken: false
      enableServiceLinks: false
      securityContext:
        runAsNonRoot: true
        runAsUser: 1000
        runAsGroup: 1000
        fsGroup: 1000
        seccompProfile: { type: RuntimeDefault }
      containers:
        - name: s3
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: { drop: [ALL] }
          image: chrislusf/seaweedfs:4.18
          command:
            - weed
            - server
            - -dir=/data
            # Its inner servers ask for no key, so they stay on the pod's loopback.
            - -ip=127.0.0.1
            - -ip.bind=127.0.0.1
            - -master.volumeSizeLimitMB=256
            - -master.telemetry=false
            - -volume.max=0
            - -s3
            - -s3.ip.bind=127.0.0.1
            - -s3.port=8334
          # Without these keys it would let anyone in, so the pod does not start until they are there.
          env:
            - name: AWS_ACCESS_KEY_ID
              valueFrom:
                secretKeyRef: { name: karum-store, key: AWS_ACCESS_KEY_ID }
            - name: AWS_SECRET_ACCESS_KEY
              valueFrom:
                secretKeyRef: { name: karum-store, key: AWS_SECRET_ACCESS_KEY }
          # It has started once it has the bucket.
          startupProbe:
            exec:
              command:
                - sh
                - -c
                - >-
                  echo s3.bucket.list | weed shell | grep -qw karum
                  || { echo s3.bucket.create -name karum | weed shell; false; }
            timeoutSeconds: 20
            failureThreshold: 30
          readinessProbe:
            httpGet: { path: /healthz, port: 8333 }
          resources:
            requests: { cpu: 100m, memory: 256Mi }
            limits: { memory: 1Gi }
          volumeMounts:
            - { name: data, mountPath: /data }
            - { name: tmp, mountPath: /tmp }
        # SeaweedFS opens more such ports wherever it opens S3's, so only that one is passed on from loopback.
        - name: s3-port
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: { drop: [ALL] }
          image: alpine/socat:1.8.0.0
          args: ['TCP-LISTEN:8333,fork,reuseaddr', 'TCP:127.0.0.1:8334']
          resources:
            requests: { cpu: 50m, memory: 32Mi }
            limits: { memory: 256Mi }
      volumes:
        - { name: tmp, emptyDir: {} }
  volumeClaimTemplates:
    - metadata: { name: data }
      spec:
        accessModes: [ReadWriteOnce]
        resources:
          requests: { storage: 10Gi }
