# {$} selects this deployment. "runbook" is a section of docs/runbook.md.
{{- $limit := .Values.monitoring.thresholds }}
- alert: CheckpointsFailing
  expr: >-
    max(increase(flink_jobmanager_job_numberOfFailedCheckpoints{$}[10m])) >= 3
    or max(increase(flink_jobmanager_job_numberOfCompletedCheckpoints{$}[10m])) == 0
  for: 5m
  severity: critical
  summary: Checkpoints fail, and no output is committed without one.
  runbook: checkpoints-fail
- alert: RestartLoop
  expr: max(increase(flink_jobmanager_job_numRestarts{$}[15m])) >= 3
  for: 1m
  severity: critical
  summary: The job keeps restarting.
  runbook: the-job-keeps-restarting
{{- if not .Values.updater.suspended }}
- alert: UpdaterDown
  expr: absent(flink_taskmanager_job_task_operator_tidemark_lagSeconds{$})
  for: 10m
  severity: critical
  summary: The job is not running.
  runbook: the-job-refuses-to-start
{{- end }}
# The lag is NaN, which alone differs from itself, until the job has first caught up.
- alert: Stale
  expr: >-
    max(flink_taskmanager_job_task_operator_tidemark_lagSeconds{$}) > {{ int64 $limit.staleSeconds }}
    or count(flink_taskmanager_job_task_operator_tidemark_lagSeconds{$} != flink_taskmanager_job_task_operator_tidemark_lagSeconds{$})
  for: 10m
  severity: critical
  summary: The mutation stream is behind the wiki.
  runbook: freshness
- alert: LateEventSurge
  expr: sum(increase(flink_taskmanager_job_task_operator_tidemark_disposition_lateEvents{$}[10m])) > {{ int64 $limit.lateEvents }}
  for: 1m
  severity: warning
  summary: Many events arrive late.
  runbook: late-events-surge
- alert: FetchFailures
  expr: sum(increase(flink_taskmanager_job_task_operator_tidemark_fetchFailures{$}[15m])) > {{ int64 $limit.fetchFailures }}
  for: 1m
  severity: warning
  summary: The wiki works, but does not give some revisions.
  runbook: fetches-fail
- alert: WikiUnavailable
  expr: max(avg_over_time(flink_taskmanager_job_task_operator_tidemark_wikiPaused{$}[5m])) > 0.5
  for: 5m
  severity: warning
  summary: The wiki is down or throttles the job.
  runbook: fetches-fail
- alert: DeadLetters
  expr: >-
    sum(increase(flink_taskmanager_job_task_operator_tidemark_deadLetters{$}[1h])) > 0
    or sum(increase(tidemark_apply_dead_letters_total{$}[1h])) > 0
    or sum(increase(tidemark_reconciler_dead_letters_total{$}[1h])) > 0
  for: 1m
  severity: warning
  summary: Records could not be read or applied.
  runbook: dead-letters
- alert: RepairQueueGrowing
  expr: >-
    sum(tidemark_reconciler_jobs{$,state!~"abandoned|held"}) > {{ int64 $limit.repairQueue }}
    and sum(tidemark_reconciler_jobs{$,state!~"abandoned|held"}) >= sum(tidemark_reconciler_jobs{$,state!~"abandoned|held"} offset 15m)
  for: 15m
  severity: warning
  summary: The repair queue is long, and does not shrink.
  runbook: the-repair-queue-grows
- alert: RepairsAbandoned
  expr: max(tidemark_reconciler_jobs{$,state="abandoned"}) > 0
  for: 5m
  severity: warning
  summary: Some entities could not be repaired, and stay wrong.
  runbook: repairs-are-abandoned
- alert: DeletionsHeld
  expr: max(tidemark_reconciler_jobs{$,state="held"}) > 0
  for: 2m
  severity: critical
  summary: The wiki calls many entities missing with no delete event, and their deletion waits for a person.
  runbook: deletions-are-held
- alert: ReconcilerNotRunning
  expr: >-
    time() - max(tidemark_reconciler_last_run_timestamp_seconds{$}) > {{ int64 $limit.reconcilerSilentSeconds }}
    or absent(tidemark_reconciler_last_run_timestamp_seconds{$})
  for: 10m
  severity: warning
  summary: The reconciler has not run, so nothing is repaired.
  runbook: the-reconciler-does-not-run
- alert: ConsumerLag
  expr: max by (store) (tidemark_apply_ready{$}) == 0 unless max by (store) (tidemark_apply_caught_up{$}) == 1
  for: 10m
  severity: critical
  summary: A store is behind the mutation stream.
  runbook: a-store-is-behind
- alert: StoreIncomplete
  expr: max by (store) (tidemark_apply_ready{$}) == 0 and max by (store) (tidemark_apply_caught_up{$}) == 1
  for: 15m
  severity: warning
  summary: A store has all of the stream, and still lacks older edits.
  runbook: a-store-is-incomplete
{{- range $name, $store := .Values.stores }}
{{- if not (include "tidemark.awaitsLoad" (dict "root" $ "store" $store)) }}
- alert: ConsumerDown
  expr: absent(tidemark_apply_ready{$,store="{{ $name }}"})
  for: 10m
  severity: critical
  summary: A store has no consumer.
  runbook: a-store-has-fallen-off-the-stream
{{- end }}
{{- end }}
- alert: Drift
  expr: sum by (store) (increase(tidemark_verify_differences_total{$,store!="",kind!="unchecked"}[6h])) > {{ int64 $limit.drift }}
  for: 1m
  severity: warning
  summary: A store differs from the wiki in ways that no event reported.
  runbook: drift
