apiVersion: apps/v1
kind: Deployment
metadata:
  name: karum-worker
spec:
  selector:
    matchLabels: { app.kubernetes.io/name: karum, app.kubernetes.io/component: worker }
  template:
    metadata:
      labels: { app.kubernetes.io/name: karum, app.kubernetes.io/component: worker }
    spec:
      initContainers:
        # A worker takes no shard until its model is downloaded and converted.
        - name: pull
          image: karum-worker
          args: [models, pull, $(KARUM_WORKER_MODELS), '--precision=$(PRECISION)']
          envFrom:
            - configMapRef: { name: karum-settings }
            - secretRef: { name: karum-store, optional: true }
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: { drop: [ALL] }
          volumeMounts:
            - { name: models, mountPath: /etc/karum/models, readOnly: true }
            - { name: cache, mountPath: /cache }
            - { name: tmp, mountPath: /tmp }
          resources:
            requests: { cpu: 1, memory: 1Gi }
            limits: { memory: 4Gi }
      containers:
        - name: karum
          image: karum-worker
          args: [serve, worker, --host=0.0.0.0, --port=8080, '--device=$(DEVICE)']
          # The worker takes its threads and the size of its batches from the limits.
          resources:
            requests: { cpu: 1, memory: 2Gi }
            limits: { cpu: 2, memory: 4Gi }
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: karum-worker
spec:
  maxUnavailable: 25%
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels: { app.kubernetes.io/name: karum, app.kubernetes.io/component: worker }
