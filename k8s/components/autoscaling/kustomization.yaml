# Scales workers and reducers on the depth of their queues, down to zero. Needs KEDA 2.15 or later.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component

resources:
  - scaled-objects.yaml

# A wrong key or database reads as an empty queue, with no error, so both are copied from the settings.
replacements:
  - source: { kind: ConfigMap, name: karum-settings, fieldPath: data.KARUM_WORKER_MODELS }
    targets:
      - select: { kind: ScaledObject, name: karum-worker }
        fieldPaths: [metadata.annotations.karum/queue]
        options: { delimiter: '-', index: 1 }
  - source: { kind: ScaledObject, name: karum-worker, fieldPath: metadata.annotations.karum/queue }
    targets:
      - select: { kind: ScaledObject, name: karum-worker }
        fieldPaths: [spec.triggers.*.metadata.listName]
        options: { delimiter: ':', index: 1 }
  - source: { kind: ConfigMap, name: karum-settings, fieldPath: data.REDIS_DATABASE }
    targets:
      - select: { kind: ScaledObject }
        fieldPaths: [spec.triggers.*.metadata.databaseIndex]
