apiVersion: apps/v1
kind: Deployment
metadata:
  name: karum-worker
spec:
  # A new pod beside the old ones would wait for a GPU that none of them gives up.
  strategy:
    rollingUpdate: { maxSurge: 0, maxUnavailable: 25% }
  template:
    spec:
      tolerations:
        - { key: nvidia.com/gpu, operator: Exists, effect: NoSchedule }
      initContainers:
        - name: pull
          resources:
            limits: { memory: 16Gi }
      containers:
        - name: karum
          resources:
            requests: { cpu: 3, memory: 12Gi, ephemeral-storage: 30Gi }
            limits: { cpu: 4, memory: 16Gi, nvidia.com/gpu: 1 }
