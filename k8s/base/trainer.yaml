# A worker for training jobs, and for translations with the models that they give. An overlay that wants one sets its replicas.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: karum-trainer
spec:
  replicas: 0
  selector:
    matchLabels: { app.kubernetes.io/name: karum, app.kubernetes.io/component: trainer }
  template:
    metadata:
      labels: { app.kubernetes.io/name: karum, app.kubernetes.io/component: trainer }
    spec:
      containers:
        - name: karum
          image: karum-worker
          args: [serve, worker, --host=0.0.0.0, --port=8080, --device=auto]
          env:
            - { name: KARUM_WORKER_MODELS, value: '@train,@trained' }
          # Enough for every weight of a model of t5-small's size. docs/reference/training.md gives the rule.
          resources:
            requests: { cpu: 2, memory: 4Gi, ephemeral-storage: 10Gi }
            limits: { cpu: 4, memory: 6Gi }
