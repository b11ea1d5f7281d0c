{{- define "tidemark.selector" -}}
app.kubernetes.io/name: tidemark
app.kubernetes.io/instance: {{ .Release.Name | quote }}
{{- end -}}

{{/* For .component of .root, and of the store .storeName if there is one. */}}
{{- define "tidemark.labels" -}}
{{ include "tidemark.selector" .root }}
{{- with .component }}
app.kubernetes.io/component: {{ . }}
{{- end }}
{{- with .storeName }}
tidemark.io/store: {{ . | quote }}
{{- end }}
{{- end -}}

{{- define "tidemark.metadata" -}}
name: {{ list .root.Release.Name .component .storeName .suffix | compact | join "-" | quote }}
namespace: {{ .root.Release.Namespace | quote }}
labels:
  {{- include "tidemark.labels" . | nindent 2 }}
  app.kubernetes.io/managed-by: {{ .root.Release.Service }}
  {{- with .labels }}{{ toYaml . | nindent 2 }}{{ end }}
{{- end -}}

{{- define "tidemark.image" -}}
{{ printf "%s:%s" .Values.image.repository (.Values.image.tag | default .Chart.AppVersion) | quote }}
{{- end -}}

{{- define "tidemark.settingsFile" -}}
/etc/tidemark/{{ with .storeName }}store-{{ . }}{{ else }}tidemark{{ end }}.yaml
{{- end -}}

{{/* What every container has. Only those with .s3 get the keys to it. */}}
{{- define "tidemark.containerBase" -}}
securityContext:
  allowPrivilegeEscalation: false
  readOnlyRootFilesystem: true
  capabilities: {drop: [ALL]}
env:
  - {name: JAVA_OPTS, value: "-XX:MaxRAMPercentage={{ .heapPercent | default 70 }} -XX:+ExitOnOutOfMemoryError"}
  {{- range $key, $reference := include "tidemark.secrets" . | fromJson }}
  {{- if or $.s3 (not (hasPrefix "checkpoints.s3." $key)) }}
  - name: {{ include "tidemark.variable" $key }}
    valueFrom: {secretKeyRef: {{ toJson $reference }}}
  {{- end }}
  {{- end }}
volumeMounts:
  - {name: settings, mountPath: /etc/tidemark, readOnly: true}
  - {name: tmp, mountPath: /tmp}
  {{- if .root.Values.kafkaTls.secretName }}
  - {name: kafka-tls, mountPath: /etc/kafka-tls, readOnly: true}
  {{- end }}
  {{- with .volume }}
  - {name: data, mountPath: {{ $.mountPath }}}
  {{- end }}
{{- end -}}

{{/* A container that runs the tidemark command with .args. */}}
{{- define "tidemark.container" -}}
name: {{ first .args }}
image: {{ include "tidemark.image" .root }}
imagePullPolicy: {{ .root.Values.image.pullPolicy }}
command: [/opt/tidemark/bin/tidemark]
args: {{ concat .args (list "-c" (include "tidemark.settingsFile" .)) | toJson }}
resources: {{ toJson .resources }}
{{ include "tidemark.containerBase" . }}
{{- with .port }}
ports:
  - {name: {{ $.portName | default "metrics" }}, containerPort: {{ . }}}
startupProbe:
  httpGet: {path: {{ $.live }}, port: {{ . }}}
  periodSeconds: 5
  failureThreshold: 60
livenessProbe:
  httpGet: {path: {{ $.live }}, port: {{ . }}}
  periodSeconds: 30
  timeoutSeconds: 10
readinessProbe:
  httpGet: {path: {{ $.ready | default $.live }}, port: {{ . }}}
  timeoutSeconds: 5
{{- end }}
{{- end -}}

{{/* A pod without its containers. The checksum restarts it when its own settings change. */}}
{{- define "tidemark.podBase" -}}
{{- $values := .root.Values -}}
metadata:
  labels:
    {{- include "tidemark.labels" . | nindent 4 }}
  annotations:
    checksum/settings: {{ print (include "tidemark.settings" .) $values.subgraphs | sha256sum | quote }}
    {{- with $values.pods.annotations }}{{ toYaml . | nindent 4 }}{{ end }}
spec:
  serviceAccountName: "{{ .root.Release.Name }}{{ if .flink }}-updater{{ end }}"
  automountServiceAccountToken: {{ .flink | default false }}
  enableServiceLinks: false
  securityContext:
    runAsNonRoot: true
    runAsUser: 9999
    runAsGroup: 9999
    fsGroup: 9999
    seccompProfile: {type: RuntimeDefault}
  imagePullSecrets: {{ toJson $values.image.pullSecrets }}
  nodeSelector: {{ toJson $values.pods.nodeSelector }}
  tolerations: {{ toJson $values.pods.tolerations }}
  volumes:
    - {name: settings, configMap: {name: {{ .root.Release.Name | quote }}}}
    - {name: tmp, emptyDir: {}}
    {{- with $values.kafkaTls.secretName }}
    - {name: kafka-tls, secret: {secretName: {{ quote . }}}}
    {{- end }}
    {{- with .volume }}
    - {{ merge (dict "name" "data") . | toJson }}
    {{- end }}
{{- end -}}

{{- define "tidemark.pod" -}}
{{ include "tidemark.podBase" . }}
  restartPolicy: {{ if .port }}Always{{ else }}Never{{ end }}
  containers:
    - {{ include "tidemark.container" . | indent 6 | trim }}
{{- end -}}

{{/* The old pod goes before the new one comes, since two would get in each other's way. */}}
{{- define "tidemark.singleton" -}}
apiVersion: apps/v1
kind: Deployment
metadata:
  {{- include "tidemark.metadata" . | nindent 2 }}
spec:
  replicas: {{ if .paused }}0{{ else }}1{{ end }}
  strategy: {type: Recreate}
  selector:
    matchLabels:
      {{- include "tidemark.labels" . | nindent 6 }}
  template:
    {{- include "tidemark.pod" . | nindent 4 }}
{{- end -}}

{{/* Not empty while .store waits for its bulk load. */}}
{{- define "tidemark.awaitsLoad" -}}
{{- if and .root.Values.bootstrap.dumps (not .root.Values.bootstrap.revisions) (not .store.loaded) }}yes{{ end -}}
{{- end -}}
