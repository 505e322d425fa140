# One of each service on CPUs, with its own Valkey and S3 server. It needs no operator, and a default storage class.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization

namespace: karum-trial

resources:
  - ../../base
  - valkey.yaml
  - s3.yaml
  - network.yaml

images:
  - { name: karum, newTag: 0.1.0 }
  - { name: karum-worker, newName: karum, newTag: 0.1.0 }

configMapGenerator:
  - name: karum-settings
    behavior: merge
    literals:
      - KARUM_STORE=s3://karum/store
      - AWS_ENDPOINT_URL=http://s3:8333
      - REDIS_ADDRESS=valkey:6379
