# For "promtool test rules", against the small Wikibase's example installed as "wiki". One sample a minute.
rule_files: [rules.yaml]
evaluation_interval: 1m
tests:
  - name: all is well, though not perfect, and another deployment is ill
    interval: 1m
    input_series:
      - {series: 'flink_jobmanager_job_numberOfFailedCheckpoints{deployment="default.wiki"}', values: 1x60}
      - {series: 'flink_jobmanager_job_numberOfCompletedCheckpoints{deployment="default.wiki"}', values: 0+12x60}
      - {series: 'flink_jobmanager_job_numRestarts{deployment="default.wiki"}', values: 0x20 1x40}
      - {series: 'flink_taskmanager_job_task_operator_tidemark_lagSeconds{deployment="default.wiki"}', values: 6x60}
      - {series: 'flink_taskmanager_job_task_operator_tidemark_disposition_lateEvents{deployment="default.wiki"}', values: 0+5x60}
      - {series: 'flink_taskmanager_job_task_operator_tidemark_fetchFailures{deployment="default.wiki"}', values: 0x30 2x30}
      - {series: 'flink_taskmanager_job_task_operator_tidemark_wikiPaused{deployment="default.wiki"}', values: 0x30 1 0x29}
      - {series: 'flink_taskmanager_job_task_operator_tidemark_deadLetters{deployment="default.wiki"}', values: 4x60}
      - {series: 'tidemark_apply_dead_letters_total{deployment="default.wiki"}', values: 0x60}
      - {series: 'tidemark_reconciler_dead_letters_total{deployment="default.wiki"}', values: 0x60}
      - {series: 'tidemark_reconciler_jobs{deployment="default.wiki",state="unclaimed"}', values: 90000-1000x60}
      - {series: 'tidemark_reconciler_jobs{deployment="default.wiki",state="abandoned"}', values: 0x60}
      - {series: 'tidemark_reconciler_last_run_timestamp_seconds{deployment="default.wiki"}', values: 0+60x60}
      - {series: 'tidemark_apply_ready{deployment="default.wiki",store="fuseki"}', values: 1x30 0x3 1x26}
      - {series: 'tidemark_verify_differences_total{deployment="default.wiki",store="fuseki",kind="unchecked"}', values: 0+5x60}
      - {series: 'flink_jobmanager_job_numRestarts{deployment="other"}', values: 0+1x60}
    promql_expr_test:
      - {expr: 'count(count_over_time(ALERTS{alertstate="firing"}[1h]))', eval_time: 1h, exp_samples: []}
  - name: checkpoints start to fail
    interval: 1m
    input_series: [{series: 'flink_jobmanager_job_numberOfFailedCheckpoints{deployment="default.wiki"}', values: 0x30 1+1x30}]
    promql_expr_test:
      - {expr: &q0 'count(ALERTS{alertname="TidemarkCheckpointsFailing",alertstate="firing"})', eval_time: 30m, exp_samples: []}
      - {expr: *q0, eval_time: 1h, exp_samples: [{labels: '{}', value: 1}]}
  - name: checkpoints stop
    interval: 1m
    input_series: [{series: 'flink_jobmanager_job_numberOfCompletedCheckpoints{deployment="default.wiki"}', values: 0+12x30 360x30}]
    promql_expr_test:
      - {expr: &q1 'count(ALERTS{alertname="TidemarkCheckpointsFailing",alertstate="firing"})', eval_time: 30m, exp_samples: []}
      - {expr: *q1, eval_time: 1h, exp_samples: [{labels: '{}', value: 1}]}
  - name: restarts
    interval: 1m
    input_series: [{series: 'flink_jobmanager_job_numRestarts{deployment="default.wiki"}', values: 0x30 1+1x30}]
    promql_expr_test:
      - {expr: &q2 'count(ALERTS{alertname="TidemarkRestartLoop",alertstate="firing"})', eval_time: 30m, exp_samples: []}
      - {expr: *q2, eval_time: 1h, exp_samples: [{labels: '{}', value: 1}]}
  - name: the job vanishes
    interval: 1m
    input_series: [{series: 'flink_taskmanager_job_task_operator_tidemark_lagSeconds{deployment="default.wiki"}', values: 6x30}]
    promql_expr_test:
      - {expr: &q3 'count(ALERTS{alertname="TidemarkUpdaterDown",alertstate="firing"})', eval_time: 30m, exp_samples: []}
      - {expr: *q3, eval_time: 1h, exp_samples: [{labels: '{}', value: 1}]}
  - name: the job falls behind
    interval: 1m
    input_series: [{series: 'flink_taskmanager_job_task_operator_tidemark_lagSeconds{deployment="default.wiki"}', values: 6x30 60+60x30}]
    promql_expr_test:
      - {expr: &q4 'count(ALERTS{alertname="TidemarkStale",alertstate="firing"})', eval_time: 30m, exp_samples: []}
      - {expr: *q4, eval_time: 1h, exp_samples: [{labels: '{}', value: 1}]}
  - name: the job never catches up
    interval: 1m
    input_series: [{series: 'flink_taskmanager_job_task_operator_tidemark_lagSeconds{deployment="default.wiki"}', values: 6x30 NaN NaN NaN NaN NaN NaN NaN NaN NaN NaN NaN NaN NaN NaN NaN NaN NaN NaN NaN NaN NaN NaN NaN NaN NaN NaN NaN NaN NaN NaN}]
    promql_expr_test:
      - {expr: &q5 'count(ALERTS{alertname="TidemarkStale",alertstate="firing"})', eval_time: 30m, exp_samples: []}
      - {expr: *q5, eval_time: 1h, exp_samples: [{labels: '{}', value: 1}]}
  - name: late events
    interval: 1m
    input_series: [{series: 'flink_taskmanager_job_task_operator_tidemark_disposition_lateEvents{deployment="default.wiki"}', values: 0x30 0+500x30}]
    promql_expr_test:
      - {expr: &q6 'count(ALERTS{alertname="TidemarkLateEventSurge",alertstate="firing"})', eval_time: 30m, exp_samples: []}
      - {expr: *q6, eval_time: 1h, exp_samples: [{labels: '{}', value: 1}]}
  - name: fetch failures
    interval: 1m
    input_series: [{series: 'flink_taskmanager_job_task_operator_tidemark_fetchFailures{deployment="default.wiki"}', values: 0x30 0+2x30}]
    promql_expr_test:
      - {expr: &q7 'count(ALERTS{alertname="TidemarkFetchFailures",alertstate="firing"})', eval_time: 30m, exp_samples: []}
      - {expr: *q7, eval_time: 1h, exp_samples: [{labels: '{}', value: 1}]}
  - name: the wiki is away
    interval: 1m
    input_series: [{series: 'flink_taskmanager_job_task_operator_tidemark_wikiPaused{deployment="default.wiki"}', values: 0x30 1x30}]
    promql_expr_test:
      - {expr: &q8 'count(ALERTS{alertname="TidemarkWikiUnavailable",alertstate="firing"})', eval_time: 30m, exp_samples: []}
      - {expr: *q8, eval_time: 1h, exp_samples: [{labels: '{}', value: 1}]}
  - name: a bad event
    interval: 1m
    input_series: [{series: 'flink_taskmanager_job_task_operator_tidemark_deadLetters{deployment="default.wiki"}', values: 0x30 1x30}]
    promql_expr_test:
      - {expr: &q9 'count(ALERTS{alertname="TidemarkDeadLetters",alertstate="firing"})', eval_time: 30m, exp_samples: []}
      - {expr: *q9, eval_time: 1h, exp_samples: [{labels: '{}', value: 1}]}
  - name: a refused mutation
    interval: 1m
    input_series: [{series: 'tidemark_apply_dead_letters_total{deployment="default.wiki"}', values: 0x30 1x30}]
    promql_expr_test:
      - {expr: &q10 'count(ALERTS{alertname="TidemarkDeadLetters",alertstate="firing"})', eval_time: 30m, exp_samples: []}
      - {expr: *q10, eval_time: 1h, exp_samples: [{labels: '{}', value: 1}]}
  - name: a bad report
    interval: 1m
    input_series: [{series: 'tidemark_reconciler_dead_letters_total{deployment="default.wiki"}', values: 0x30 1 0x29}]
    promql_expr_test:
      - {expr: &q11 'count(ALERTS{alertname="TidemarkDeadLetters",alertstate="firing"})', eval_time: 30m, exp_samples: []}
      - {expr: *q11, eval_time: 1h, exp_samples: [{labels: '{}', value: 1}]}
  - name: the queue grows
    interval: 1m
    input_series: [{series: 'tidemark_reconciler_jobs{deployment="default.wiki",state="unclaimed"}', values: 0x30 2000+100x30}]
    promql_expr_test:
      - {expr: &q12 'count(ALERTS{alertname="TidemarkRepairQueueGrowing",alertstate="firing"})', eval_time: 30m, exp_samples: []}
      - {expr: *q12, eval_time: 1h, exp_samples: [{labels: '{}', value: 1}]}
  - name: a repair is abandoned
    interval: 1m
    input_series: [{series: 'tidemark_reconciler_jobs{deployment="default.wiki",state="abandoned"}', values: 0x30 1x30}]
    promql_expr_test:
      - {expr: &q13 'count(ALERTS{alertname="TidemarkRepairsAbandoned",alertstate="firing"})', eval_time: 30m, exp_samples: []}
      - {expr: *q13, eval_time: 1h, exp_samples: [{labels: '{}', value: 1}]}
  - name: deletions are held, which is no growth of the queue
    interval: 1m
    input_series: [{series: 'tidemark_reconciler_jobs{deployment="default.wiki",state="held"}', values: 0x10 2000+100x50}]
    promql_expr_test:
      - {expr: &held 'count(ALERTS{alertname="TidemarkDeletionsHeld",alertstate="firing"})', eval_time: 10m, exp_samples: []}
      - {expr: *held, eval_time: 15m, exp_samples: [{labels: '{}', value: 1}]}
      - {expr: *q12, eval_time: 1h, exp_samples: []}
  - name: the last push grows old
    interval: 1m
    input_series: [{series: 'tidemark_reconciler_last_run_timestamp_seconds{deployment="default.wiki"}', values: 0+60x30 1800x30}]
    promql_expr_test:
      - {expr: &q14 'count(ALERTS{alertname="TidemarkReconcilerNotRunning",alertstate="firing"})', eval_time: 30m, exp_samples: []}
      - {expr: *q14, eval_time: 1h, exp_samples: [{labels: '{}', value: 1}]}
  - name: the reconciler vanishes
    interval: 1m
    input_series: [{series: 'tidemark_reconciler_last_run_timestamp_seconds{deployment="default.wiki"}', values: 0+60x30}]
    promql_expr_test:
      - {expr: &q15 'count(ALERTS{alertname="TidemarkReconcilerNotRunning",alertstate="firing"})', eval_time: 30m, exp_samples: []}
      - {expr: *q15, eval_time: 1h, exp_samples: [{labels: '{}', value: 1}]}
  - name: a store falls behind
    interval: 1m
    input_series: [{series: 'tidemark_apply_ready{deployment="default.wiki",store="fuseki"}', values: 1x30 0x30}]
    promql_expr_test:
      - {expr: &q16 'count(ALERTS{alertname="TidemarkConsumerLag",alertstate="firing"})', eval_time: 30m, exp_samples: []}
      - {expr: *q16, eval_time: 1h, exp_samples: [{labels: '{}', value: 1}]}
  - name: a store that is caught up lacks older edits
    interval: 1m
    input_series:
      - {series: 'tidemark_apply_ready{deployment="default.wiki",store="fuseki"}', values: 1x30 0x30}
      - {series: 'tidemark_apply_caught_up{deployment="default.wiki",store="fuseki"}', values: 1x60}
    promql_expr_test:
      - {expr: &incomplete 'count(ALERTS{alertname="TidemarkStoreIncomplete",alertstate="firing"})', eval_time: 30m, exp_samples: []}
      - {expr: *incomplete, eval_time: 1h, exp_samples: [{labels: '{}', value: 1}]}
      - {expr: *q16, eval_time: 1h, exp_samples: []}
  - name: a consumer vanishes
    interval: 1m
    input_series: [{series: 'tidemark_apply_ready{deployment="default.wiki",store="fuseki"}', values: 1x30}]
    promql_expr_test:
      - {expr: &q17 'count(ALERTS{alertname="TidemarkConsumerDown",alertstate="firing"})', eval_time: 30m, exp_samples: []}
      - {expr: *q17, eval_time: 1h, exp_samples: [{labels: '{}', value: 1}]}
  - name: a store drifts
    interval: 1m
    input_series: [{series: 'tidemark_verify_differences_total{deployment="default.wiki",store="fuseki",kind="stale"}', values: 0x30 0+2x30}]
    promql_expr_test:
      - {expr: &q18 'count(ALERTS{alertname="TidemarkDrift",alertstate="firing"})', eval_time: 30m, exp_samples: []}
      - {expr: *q18, eval_time: 1h, exp_samples: [{labels: '{}', value: 1}]}
