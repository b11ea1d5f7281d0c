{{- include "tidemark.check" . -}}
apiVersion: v1
kind: ConfigMap
metadata:
  {{- include "tidemark.metadata" (dict "root" .) | nindent 2 }}
data:
  tidemark.yaml: |
    {{- include "tidemark.settings" (dict "root" .) | fromJson | toYaml | nindent 4 }}
  {{- range $name, $store := .Values.stores }}
  store-{{ $name }}.yaml: |
    {{- include "tidemark.settings" (dict "root" $ "store" $store) | fromJson | toYaml | nindent 4 }}
  {{- end }}
  {{- with .Values.exports.wikis }}
  exports.dblist: {{ join "\n" . | toJson }}
  {{- end }}
  {{- with .Values.subgraphs }}
  subgraphs.yaml: {{ toJson . }}
  {{- end }}
