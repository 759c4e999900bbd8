{{- if .Values.rollout.enabled }}
{{- $agent := .Values.agent }}
{{- $manifest := $agent.manifest | default (printf "%s/manifests/kube-apiserver.yaml" $agent.kubernetesDir) }}
{{- $port := int .Values.ports.agentHealth }}
{{- $taken := dict }}
{{- range $name, $number := .Values.ports }}
{{- with get $taken (toString $number) }}
{{- fail (printf "ports.%s and ports.%s are both %v, but they share the node's network. Change one." . $name $number) }}
{{- end }}
{{- $_ := set $taken (toString $number) $name }}
{{- end }}
apiVersion: v1
kind: ServiceAccount
metadata:
  name: lastgood-agent
  namespace: {{ quote .Release.Namespace }}
  labels: {{- include "lastgood.labels" . | nindent 4 }}
---
apiVersion: apps/v1
kind: DaemonSet
metadata:
  name: lastgood-agent
  namespace: {{ quote .Release.Namespace }}
  labels: {{- include "lastgood.labels" . | nindent 4 }}
spec:
  updateStrategy:
    # Two agents on one node would share a port and a journal.
    rollingUpdate: {maxSurge: 0, maxUnavailable: 1}
  selector:
    matchLabels: {{- include "lastgood.selector" "agent" | nindent 6 }}
  template:
    metadata:
      labels: {{- include "lastgood.selector" "agent" | nindent 8 }}
        {{- with .Values.commonLabels }}{{ toYaml . | nindent 8 }}{{ end }}
    spec:
      serviceAccountName: lastgood-agent
      enableServiceLinks: false
      {{- include "lastgood.pullSecrets" . | nindent 6 }}
      {{- include "lastgood.onControlPlane" . | nindent 6 }}
      hostPID: true  # to tell one kube-apiserver process from the next
      priorityClassName: system-node-critical
      tolerations:
      - {operator: Exists}
      securityContext:
        runAsUser: 0
        runAsGroup: 0
        seccompProfile: {type: RuntimeDefault}
        seLinuxOptions: {type: spc_t}  # a container's usual type can neither write manifests nor see other processes
      containers:
      - name: agent
        image: {{ include "lastgood.image" . | quote }}
        imagePullPolicy: {{ .Values.image.pullPolicy }}
        command: [python, -m, lastgood.controllers.agent]
        env:
        - {name: LASTGOOD_NAMESPACE, value: {{ quote .Release.Namespace }}}
        - {name: LASTGOOD_LOG_FORMAT, value: {{ .Values.logFormat }}}
        - {name: LASTGOOD_HEALTH_PORT, value: {{ quote $port }}}
        - {name: LASTGOOD_NODE_NAME, valueFrom: {fieldRef: {fieldPath: spec.nodeName}}}
        - {name: LASTGOOD_IMAGE, value: {{ include "lastgood.image" . | quote }}}
        - {name: LASTGOOD_SERVICE_ACCOUNT, value: lastgood-agent}
        - {name: LASTGOOD_KUBERNETES_DIR, value: {{ quote $agent.kubernetesDir }}}
        - {name: LASTGOOD_MANIFEST, value: {{ quote $manifest }}}
        - {name: LASTGOOD_KUBELET_DIR, value: {{ quote $agent.kubeletDir }}}
        - {name: LASTGOOD_POD_LOGS_DIR, value: {{ quote $agent.podLogsDir }}}
        - {name: LASTGOOD_STAND_IN_PORT, value: {{ int .Values.ports.standIn | quote }}}
        - {name: LASTGOOD_PREFLIGHT_PORT, value: {{ int .Values.ports.preflight | quote }}}
        - {name: LASTGOOD_DRIFT_READY_SECONDS, value: {{ int .Values.drift.readySeconds | quote }}}
        - {name: LASTGOOD_DRIFT_ROLLBACK_SECONDS, value: {{ int .Values.drift.rollbackSeconds | quote }}}
        - {name: LASTGOOD_DRIFT_RESTORE, value: {{ quote .Values.drift.restore }}}
        - {name: LASTGOOD_GATE, value: {{ quote .Values.gate.enabled }}}
        ports:
        - {name: health, containerPort: {{ $port }}}
        {{- include "lastgood.probes" (dict "httpGet" (dict "host" "127.0.0.1" "port" $port "path" "/healthz")) | nindent 8 }}
        resources: {{- toYaml $agent.resources | nindent 10 }}
        securityContext:
          allowPrivilegeEscalation: false
          readOnlyRootFilesystem: true
          capabilities:
            drop: [ALL]
            add:
            - NET_ADMIN  # nftables: the gate, and steering that a dead monitor left behind
            - DAC_OVERRIDE  # files that belong to another user than root
            - KILL  # a server that runs as another user than root
        volumeMounts:
        - {name: manifests, mountPath: {{ dir $manifest | quote }}}
        - {name: store, mountPath: "{{ $agent.kubernetesDir }}/lastgood"}
        - {name: pod-logs, mountPath: "{{ $agent.podLogsDir }}", readOnly: true, mountPropagation: HostToContainer}
        - {name: pods, mountPath: "{{ $agent.kubeletDir }}/pods", readOnly: true, mountPropagation: HostToContainer}
        {{- range $index, $path := $agent.readableHostPaths }}
        - {name: host-{{ $index }}, mountPath: "/host{{ trimSuffix "/" $path }}", readOnly: true, mountPropagation: HostToContainer}
        {{- end }}
      volumes:
      - {name: manifests, hostPath: {path: {{ dir $manifest | quote }}, type: Directory}}
      - {name: store, hostPath: {path: "{{ $agent.kubernetesDir }}/lastgood", type: DirectoryOrCreate}}
      - {name: pod-logs, hostPath: {path: "{{ $agent.podLogsDir }}", type: Directory}}
      - {name: pods, hostPath: {path: "{{ $agent.kubeletDir }}/pods", type: Directory}}
      {{- range $index, $path := $agent.readableHostPaths }}
      - {name: host-{{ $index }}, hostPath: {path: {{ quote $path }}}}
      {{- end }}
{{- end }}
