# GPU workers, with Redis and S3 outside the cluster. Change the lines marked "yours".
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization

namespace: karum

resources:
  - ../../base
  - network.yaml

components:
  - ../../components/autoscaling
  - ../../components/monitoring

images:
  - { name: karum, newName: registry.example.com/karum, newTag: 0.1.0 } # yours
  - { name: karum-worker, newName: registry.example.com/karum, newTag: 0.1.0-cuda } # yours

replicas:
  - { name: karum-api, count: 2 }

configMapGenerator:
  - name: karum-settings
    behavior: merge
    literals:
      - KARUM_STORE=s3://example-bucket/karum # yours
      - AWS_REGION=us-east-1 # yours
      - REDIS_ADDRESS=redis.example.com:6379 # yours
      - REDIS_SCHEME=rediss
      - KARUM_WORKER_MODELS=flan-t5-base-en-de # yours: one of the manifests below
      - DEVICE=cuda
      - PRECISION=bfloat16
  - name: karum-models
    behavior: replace
    files:
      - flan-t5-base-en-de.json # yours

patches:
  - path: gpu-worker.yaml
  # For a Redis without TLS, remove this patch and REDIS_SCHEME.
  - target: { kind: ScaledObject }
    patch: |-
      - { op: add, path: /spec/triggers/0/metadata/enableTLS, value: 'true' }
      - { op: add, path: /spec/triggers/1/metadata/enableTLS, value: 'true' }
      - { op: add, path: /spec/triggers/2/metadata/enableTLS, value: 'true' }
