# Every API reports the same queues, so their gauges are joined with max, not sum.
apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
metadata:
  name: karum
spec:
  groups:
    - name: karum
      rules:
        - alert: KarumApiDown
          expr: absent(karum_active_jobs)
          for: 5m
          labels: { severity: critical }
          annotations:
            summary: No API answers, so no job is taken and no queue is refilled.
        - alert: KarumReconcilerStalled
          expr: time() - max by (namespace) (karum_reconciled_timestamp_seconds) > 300
          for: 5m
          labels: { severity: critical }
          annotations:
            summary: The reconciler cannot finish a pass. Check Redis and the store.
        - alert: KarumQueueUnserved
          expr: >-
            max by (namespace, queue) (karum_queue_waiting) > 0
            and max by (namespace, queue) (karum_queue_consumers) == 0
          for: 30m
          labels: { severity: warning }
          annotations:
            summary: Nothing takes from {{ $labels.queue }}. Check KEDA, pending pods and their init containers.
        - alert: KarumNoProgress
          expr: >-
            max by (namespace) (karum_queue_active) > 0
            unless sum by (namespace) (rate(karum_tasks_total{outcome="done"}[15m])) > 0
          for: 30m
          labels: { severity: warning }
          annotations:
            summary: Tasks are running, but none ends well.
        # A series is born with its first failure, which increase() alone would miss.
        - alert: KarumJobFailed
          expr: >-
            increase(karum_tasks_total{outcome="failed"}[15m]) > 0
            or (karum_tasks_total{outcome="failed"} unless karum_tasks_total{outcome="failed"} offset 15m)
          labels: { severity: warning }
          annotations:
            summary: A {{ $labels.stage }} task has failed its job. `karum jobs status` gives the reason.
        - alert: KarumApiErrors
          expr: >-
            sum by (namespace) (rate(karum_http_request_seconds_count{route=~"/v1/.*", status=~"5.."}[5m]))
            / sum by (namespace) (rate(karum_http_request_seconds_count{route=~"/v1/.*"}[5m])) > 0.05
          for: 10m
          labels: { severity: warning }
          annotations:
            summary: More than 5% of the API's answers are errors.
