{{/* Grafana's model of files/panels.yaml, three panels to a row. */}}
{{- define "tidemark.dashboard" -}}
{{- $deployment := include "tidemark.deployment" . -}}
uid: {{ $deployment | sha256sum | trunc 16 | quote }}
title: "Tidemark: {{ $deployment }}"
schemaVersion: 39
refresh: 1m
time: {from: now-6h, to: now}
templating:
  list: [{name: source, label: Prometheus, type: datasource, query: prometheus}]
panels:
  {{- range $index, $panel := .Files.Get "files/panels.yaml" | fromYamlArray }}
  - id: {{ add1 $index }}
    type: timeseries
    title: {{ toJson .title }}
    datasource: {type: prometheus, uid: "${source}"}
    gridPos: {h: 8, w: 8, x: {{ mod $index 3 | mul 8 }}, "y": {{ div $index 3 | mul 8 }}}
    fieldConfig: {defaults: {unit: {{ .unit }}, min: 0}, overrides: []}
    targets:
      {{- range $legend, $query := .queries }}
      - refId: {{ toJson $legend }}
        legendFormat: {{ toJson $legend }}
        expr: {{ $query | replace "{$}" (printf "{deployment=%q}" $deployment) | toJson }}
      {{- end }}
  {{- end }}
{{- end -}}
