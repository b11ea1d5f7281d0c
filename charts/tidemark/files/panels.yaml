# The Grafana dashboard: queries by their legends. {$} selects this deployment.
- title: Freshness
  unit: s
  queries:
    stream: max(flink_taskmanager_job_task_operator_tidemark_lagSeconds{$})
    "store {{store}}": max by (store) (tidemark_apply_lag_seconds{$})
- title: Events and mutations
  unit: ops
  queries:
    events: sum(rate(flink_taskmanager_job_task_operator_tidemark_events{$}[5m]))
    "{{operation}}": sum by (operation) (rate(flink_taskmanager_job_task_operator_tidemark_operation_mutations{$}[5m]))
- title: Entities that await a fetch
  unit: short
  queries:
    pending: sum(flink_taskmanager_job_task_operator_tidemark_pendingEntities{$})
- title: Checkpoint duration
  unit: ms
  queries:
    last: max(flink_jobmanager_job_lastCheckpointDuration{$})
- title: Checkpoint size
  unit: bytes
  queries:
    uploaded: max(flink_jobmanager_job_lastCheckpointSize{$})
    whole: max(flink_jobmanager_job_lastCheckpointFullSize{$})
- title: Failed checkpoints and restarts in 10 minutes
  unit: short
  queries:
    failed: max(increase(flink_jobmanager_job_numberOfFailedCheckpoints{$}[10m]))
    restarts: max(increase(flink_jobmanager_job_numRestarts{$}[10m]))
- title: Requests to the wiki
  unit: reqps
  queries:
    sent: sum(rate(flink_taskmanager_job_task_operator_tidemark_wikiRequests{$}[5m]))
    spared by the cache: sum(rate(flink_taskmanager_job_task_operator_tidemark_cacheHits{$}[5m]))
- title: Reports and dead letters in 10 minutes
  unit: short
  queries:
    "late, {{disposition}}": sum by (disposition) (increase(flink_taskmanager_job_task_operator_tidemark_disposition_lateEvents{$}[10m]))
    inconsistencies: sum(increase(flink_taskmanager_job_task_operator_tidemark_inconsistencies{$}[10m]))
    fetch failures: sum(increase(flink_taskmanager_job_task_operator_tidemark_fetchFailures{$}[10m]))
    dead letters: sum(increase(flink_taskmanager_job_task_operator_tidemark_deadLetters{$}[10m]))
- title: Repair queue
  unit: short
  queries:
    "{{state}}": max by (state) (tidemark_reconciler_jobs{$})
- title: Records that stores have yet to apply
  unit: short
  queries:
    "{{store}}": max by (store) (tidemark_apply_behind_records{$})
- title: Work of the stores
  unit: ops
  queries:
    "mutations {{store}}": sum by (store) (rate(tidemark_apply_mutations_total{$}[5m]))
    "failures {{store}}": sum by (store) (rate(tidemark_apply_failures_total{$}[5m]))
- title: Differences found in 6 hours
  unit: short
  queries:
    "{{store}} {{kind}}": sum by (store, kind) (increase(tidemark_verify_differences_total{$}[6h]))
