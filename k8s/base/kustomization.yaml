# The three services, and a worker for training. An overlay adds a namespace's name, Redis and the store; docs/guides/deployment.md lists the Secret's keys.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization

resources:
  - namespace.yaml
  - api.yaml
  - worker.yaml
  - trainer.yaml
  - reducer.yaml
  - network.yaml

patches:
  - path: every-service.yaml
    target: { kind: Deployment }

configMapGenerator:
  - name: karum-settings
    literals:
      - KARUM_MODELS=/etc/karum/models
      - KARUM_CACHE=/cache/karum
      - HF_HOME=/cache/huggingface
      - KARUM_WORKER_MODELS=t5-small-en-de
      - KARUM_GRACE_SECONDS=300
      - DEVICE=cpu
      - PRECISION=int8
      - REDIS_SCHEME=redis
      - REDIS_DATABASE=0
      - AWS_REGION=us-east-1
  - name: karum-models
    files:
      - t5-small-en-de.json
