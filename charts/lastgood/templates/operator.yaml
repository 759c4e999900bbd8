{{- $port := int .Values.ports.operatorHealth -}}
apiVersion: v1
kind: ServiceAccount
metadata:
  name: lastgood-operator
  namespace: {{ quote .Release.Namespace }}
  labels: {{- include "lastgood.labels" . | nindent 4 }}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: lastgood-operator
  namespace: {{ quote .Release.Namespace }}
  labels: {{- include "lastgood.labels" . | nindent 4 }}
spec:
  # A second pod would find its ports taken on a single node. Where two do run, a Lease lets only one act.
  replicas: 1
  strategy: {type: Recreate}
  selector:
    matchLabels: {{- include "lastgood.selector" "operator" | nindent 6 }}
  template:
    metadata:
      labels: {{- include "lastgood.selector" "operator" | nindent 8 }}
        {{- with .Values.commonLabels }}{{ toYaml . | nindent 8 }}{{ end }}
    spec:
      serviceAccountName: lastgood-operator
      enableServiceLinks: false
      {{- include "lastgood.pullSecrets" . | nindent 6 }}
      {{- if .Values.rollout.enabled }}
      {{- include "lastgood.onControlPlane" . | nindent 6 }}
      priorityClassName: system-cluster-critical
      tolerations:
      - {operator: Exists, effect: NoSchedule}
      {{- else }}
      tolerations:
      - {key: node-role.kubernetes.io/control-plane, operator: Exists, effect: NoSchedule}
      {{- end }}
      {{- /* Kubernetes would leave the pod on a dead node for 300 s. It obeys the first toleration that matches. */}}
      {{- with .Values.operator.tolerations }}{{ toYaml . | nindent 6 }}{{ end }}
      - {key: node.kubernetes.io/not-ready, operator: Exists, effect: NoExecute, tolerationSeconds: 30}
      - {key: node.kubernetes.io/unreachable, operator: Exists, effect: NoExecute, tolerationSeconds: 30}
      securityContext:
        runAsNonRoot: true
        runAsUser: 65534
        runAsGroup: 65534
        seccompProfile: {type: RuntimeDefault}
      containers:
      - name: operator
        image: {{ include "lastgood.image" . | quote }}
        imagePullPolicy: {{ .Values.image.pullPolicy }}
        command: [python, -m, lastgood.controllers.operator]
        env:
        - {name: LASTGOOD_NAMESPACE, value: {{ quote .Release.Namespace }}}
        - {name: LASTGOOD_POD_UID, valueFrom: {fieldRef: {fieldPath: metadata.uid}}}
        - {name: LASTGOOD_LOG_FORMAT, value: {{ .Values.logFormat }}}
        - {name: LASTGOOD_HEALTH_PORT, value: {{ quote $port }}}
        - {name: LASTGOOD_ROLLOUT, value: {{ quote .Values.rollout.enabled }}}
        - {name: LASTGOOD_GUARDS, value: {{ quote .Values.guards.enabled }}}
        - {name: LASTGOOD_RESTART_CONTROLLER_MANAGER, value: {{ quote .Values.guards.restartControllerManager }}}
        - {name: LASTGOOD_KUBERNETES_DIR, value: {{ quote .Values.agent.kubernetesDir }}}
        {{- /* `helm upgrade --reuse-values` from an earlier release brings none of these. */}}
        {{- $certificates := .Values.certificates | default dict }}
        - {name: LASTGOOD_AUTO_RENEW, value: {{ $certificates.autoRenew | default false | quote }}}
        - {name: LASTGOOD_RENEW_BEFORE_DAYS, value: {{ $certificates.renewBeforeDays | default 30 | int | quote }}}
        - {name: LASTGOOD_METRICS_ADDRESS, value: {{ quote .Values.metrics.bindAddress }}}
        - {name: LASTGOOD_METRICS_PORT, value: {{ int .Values.ports.metrics | quote }}}
        ports:
        - {name: health, containerPort: {{ $port }}}
        {{- if .Values.metrics.bindAddress }}
        - {name: metrics, containerPort: {{ int .Values.ports.metrics }}}
        {{- end }}
        {{- if .Values.rollout.enabled }}
        {{- include "lastgood.probes" (dict "httpGet" (dict "host" "127.0.0.1" "port" $port "path" "/healthz")) | nindent 8 }}
        {{- else }}
        {{- /* The kubelet cannot reach the loopback of a pod that has a network of its own. */}}
        {{- $ask := printf "import http.client as h; c = h.HTTPConnection('127.0.0.1', %d); c.request('GET', '/healthz'); assert c.getresponse().status == 200" $port }}
        {{- include "lastgood.probes" (dict "exec" (dict "command" (list "python" "-c" $ask))) | nindent 8 }}
        {{- end }}
        resources: {{- toYaml .Values.operator.resources | nindent 10 }}
        securityContext:
          allowPrivilegeEscalation: false
          readOnlyRootFilesystem: true
          capabilities: {drop: [ALL]}
