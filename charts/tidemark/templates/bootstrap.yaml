{{- with .Values.bootstrap }}
{{- if .dumps }}
{{- $args := concat (list "bootstrap" "--parallelism" (toString .parallelism)) .dumps }}
{{- if .revisions }}{{ $args = append $args "--revisions" }}{{ end }}
{{- with .dumped }}{{ $args = concat $args (list "--dumped" .) }}{{ end }}
{{- $pod := dict "root" $ "component" "bootstrap" "args" $args "resources" .resources "s3" true "heapPercent" 50 "volume" .volume "mountPath" "/dumps" }}
{{- $template := include "tidemark.pod" $pod -}}
# A Job cannot be changed, so a changed one has a new name. It does nothing if its work is there.
apiVersion: batch/v1
kind: Job
metadata:
  {{- include "tidemark.metadata" (set $pod "suffix" ($template | sha256sum | trunc 8)) | nindent 2 }}
spec:
  backoffLimit: 2
  template:
    {{- $template | nindent 4 }}
{{- end }}
{{- end }}
