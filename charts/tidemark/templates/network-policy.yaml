{{- with .Values.networkPolicy }}
{{- if .enabled -}}
{{- $release := dict "podSelector" (dict "matchLabels" (include "tidemark.selector" $ | fromYaml)) -}}
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  {{- include "tidemark.metadata" (dict "root" $) | nindent 2 }}
spec:
  podSelector: {{ toJson $release.podSelector }}
  policyTypes: [Ingress{{ if .egress }}, Egress{{ end }}]
  ingress:
    - from: [{{ toJson $release }}]
    - from: {{ toJson .operator }}
      ports: [{port: 8081}]
    - from: {{ toJson .prometheus }}
      ports: [{port: metrics}]
    - from: {{ toJson .serve }}
      ports: [{port: http}]
  {{- with .egress }}
  egress:
    - to: [{{ toJson $release }}]
    - ports: [{port: 53, protocol: UDP}, {port: 53, protocol: TCP}]
    {{- toYaml . | nindent 4 }}
  {{- end }}
{{- end }}
{{- end }}
