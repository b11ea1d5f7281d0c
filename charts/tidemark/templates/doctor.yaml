{{- range $name, $store := .Values.stores | default (dict "" dict) }}
{{- $pod := dict "root" $ "component" "doctor" "store" $store "storeName" $name "args" (list "doctor") "s3" true "resources" $.Values.verify.resources }}
{{- $template := include "tidemark.pod" $pod | fromYaml }}
---
apiVersion: v1
kind: Pod
metadata:
  {{- include "tidemark.metadata" $pod | nindent 2 }}
  annotations: {{ merge (dict "helm.sh/hook" "test") $template.metadata.annotations | toJson }}
spec:
  {{- toYaml $template.spec | nindent 2 }}
{{- end }}
