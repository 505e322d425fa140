# A queue's depth is the sum of three keys. KEDA's Redis scaler counts a sorted set as it does a list.
# The scaler wants a listLength, but the formula's target, in tasks for each pod, takes its place.
apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata:
  name: karum-worker
  annotations:
    karum/queue: generate-MODEL
spec:
  scaleTargetRef: { name: karum-worker }
  minReplicaCount: 0
  maxReplicaCount: 8
  pollingInterval: 10
  cooldownPeriod: 300
  advanced:
    scalingModifiers:
      formula: prioritized + wait + active
      target: '8'
      activationTarget: '0'
      metricType: AverageValue
  triggers:
    - name: prioritized
      type: redis
      metadata:
        listName: karum:generate-MODEL:prioritized
        listLength: '1'
        addressFromEnv: REDIS_ADDRESS
        passwordFromEnv: REDIS_PASSWORD
        databaseIndex: '0'
    - name: wait
      type: redis
      metadata:
        listName: karum:generate-MODEL:wait
        listLength: '1'
        addressFromEnv: REDIS_ADDRESS
        passwordFromEnv: REDIS_PASSWORD
        databaseIndex: '0'
    - name: active
      type: redis
      metadata:
        listName: karum:generate-MODEL:active
        listLength: '1'
        addressFromEnv: REDIS_ADDRESS
        passwordFromEnv: REDIS_PASSWORD
        databaseIndex: '0'
---
apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata:
  name: karum-reducer
spec:
  scaleTargetRef: { name: karum-reducer }
  minReplicaCount: 0
  maxReplicaCount: 8
  pollingInterval: 10
  cooldownPeriod: 120
  advanced:
    scalingModifiers:
      formula: prioritized + wait + active
      target: '16'
      activationTarget: '0'
      metricType: AverageValue
  triggers:
    - name: prioritized
      type: redis
      metadata:
        listName: karum:reduce:prioritized
        listLength: '1'
        addressFromEnv: REDIS_ADDRESS
        passwordFromEnv: REDIS_PASSWORD
        databaseIndex: '0'
    - name: wait
      type: redis
      metadata:
        listName: karum:reduce:wait
        listLength: '1'
        addressFromEnv: REDIS_ADDRESS
        passwordFromEnv: REDIS_PASSWORD
        databaseIndex: '0'
    - name: active
      type: redis
      metadata:
        listName: karum:reduce:active
        listLength: '1'
        addressFromEnv: REDIS_ADDRESS
        passwordFromEnv: REDIS_PASSWORD
        databaseIndex: '0'
