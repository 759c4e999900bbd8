# Prometheus rules for lastgood's metrics. The chart can install them as a PrometheusRule.
groups:
- name: lastgood
  rules:
  - alert: LastgoodFallbackFailed
    expr: max by (reason) (lastgood_condition{type="Degraded", status="True", reason="FallbackFailed"}) == 1
    labels: {severity: critical}
    annotations:
      summary: An API server is down, and falling back did not bring it back.
      description: "The recovery is in: kubectl describe apiserverconfig cluster"
  - alert: LastgoodFellBack
    expr: sum by (node) (increase(lastgood_fallbacks_total[15m])) > 0
    labels: {severity: warning}
    annotations:
      summary: "{{ $labels.node }} fell back to its last known good revision."
      description: "The server's error is in: kubectl describe apiserverconfig cluster"
  - alert: LastgoodRestartAtRisk
    expr: max by (node) (lastgood_node_restart_risks) > 0
    labels: {severity: warning}
    annotations:
      summary: The API server on {{ $labels.node }} would not survive a restart.
      description: "Do not reboot the node. The cause is in: kubectl describe apiserverconfig cluster"
  - alert: LastgoodOutageInTrial
    expr: max by (node) (lastgood_last_trial_unavailable_seconds > 3 and time() - lastgood_last_trial_end_timestamp_seconds < 900)
    labels: {severity: warning}
    annotations:
      summary: During a trial, clients of {{ $labels.node }} got no answer for {{ $value | humanizeDuration }}.
      description: "The trial's steps are in: lastgood logs --monitor --node {{ $labels.node }}"
  - alert: LastgoodRolloutStalled
    expr: max by (reason) (lastgood_condition{type="Stalled", status="True"}) == 1
    for: 15m
    labels: {severity: warning}
    annotations:
      summary: The API servers' configuration is not rolling out ({{ $labels.reason }}).
      description: "The cause is in: kubectl describe apiserverconfig cluster"
  - alert: LastgoodUpgradeStalled
    expr: max by (reason) (lastgood_upgrade_condition{type="Stalled", status="True"}) == 1
    for: 15m
    labels: {severity: warning}
    annotations:
      summary: The control plane is not reaching its desired version ({{ $labels.reason }}).
      description: "The cause is in: lastgood upgrade"
  - alert: LastgoodCertificateExpiresSoon
    expr: min by (node, certificate) (lastgood_certificate_expiration_timestamp_seconds) - time() < 30 * 86400
    # Automatic renewal begins at the same moment, and gets this long.
    for: 1h
    labels: {severity: warning}
    annotations:
      summary: "{{ $labels.certificate }} on {{ $labels.node }} expires within 30 days."
      description: "What to do is in: lastgood certs"
  - alert: LastgoodCertificateAboutToExpire
    expr: min by (node, certificate) (lastgood_certificate_expiration_timestamp_seconds) - time() < 3 * 86400
    for: 5m
    labels: {severity: critical}
    annotations:
      summary: "{{ $labels.certificate }} on {{ $labels.node }} expires within 3 days, or has expired."
      description: "What to do is in: lastgood certs"
  - alert: LastgoodCertificateNotLoaded
    expr: max by (node, certificate, used_by) (lastgood_certificate_not_loaded) == 1
    for: 30m
    labels: {severity: warning}
    annotations:
      summary: "{{ $labels.used_by }} on {{ $labels.node }} has not loaded the renewed {{ $labels.certificate }}."
      description: "What to do is in: lastgood certs"
  - alert: LastgoodMaintenanceFailed
    expr: max by (reason) (lastgood_maintenance_condition{type="Stalled", status="True"}) == 1
    for: 15m
    labels: {severity: warning}
    annotations:
      summary: The last renewal of certificates, restart or eject has failed ({{ $labels.reason }}).
      description: "The cause is in: lastgood certs"
  - alert: LastgoodNodeNotReady
    expr: max by (node) (lastgood_node_ready) == 0
    for: 10m
    labels: {severity: warning}
    annotations:
      summary: On {{ $labels.node }} the API server is not ready, or its agent is silent.
      description: No other node can take a revision meanwhile.
  - alert: LastgoodNodeHeld
    expr: max by (node) (lastgood_node_held) == 1
    for: 30m
    labels: {severity: warning}
    annotations:
      summary: "{{ $labels.node }} cannot start a trial."
      description: "The cause is in: kubectl get apiservernodes -o wide"
  - alert: LastgoodEditSetAside
    expr: max by (node) (changes(lastgood_node_drift{state="SetAside"}[1h]) > 0 and lastgood_node_drift == 1)
    labels: {severity: warning}
    annotations:
      summary: An edit of the manifest on {{ $labels.node }} broke the API server, and was set aside.
      description: "The edit is in: kubectl describe apiserverconfig cluster"
  - alert: LastgoodCoverageGap
    expr: max(lastgood_coverage_gaps) > 0
    for: 30m
    labels: {severity: warning}
    annotations:
      summary: Some API servers answer 404 for types that others serve.
      description: "The types are in: kubectl get discoverycoverage cluster -o yaml"
  - alert: LastgoodCoverageOld
    expr: time() - max by (server) (lastgood_coverage_observed_timestamp_seconds) > 300
    for: 5m
    labels: {severity: warning}
    annotations:
      summary: The types that {{ $labels.server }} serves have not been read for a while.
      description: "The cause is in: kubectl get discoverycoverage cluster -o yaml"
  - alert: LastgoodNamespacesHeldByGuard
    expr: max(lastgood_held_namespaces) > 0
    for: 30m
    labels: {severity: warning}
    annotations:
      summary: Namespaces stay Terminating because they hold objects that only some API servers serve.
      description: Their condition HeldByLastgood names the types.
  - alert: LastgoodNamespacesHeldByDeadAPI
    expr: max by (group_version) (lastgood_stale_api_held_namespaces) > 0
    for: 15m
    labels: {severity: warning}
    annotations:
      summary: Namespaces stay Terminating because {{ $labels.group_version }} does not answer.
      description: Fix or delete its APIService.
  - alert: LastgoodOperatorAbsent
    expr: absent(lastgood_guard_up)
    for: 15m
    labels: {severity: warning}
    annotations:
      summary: The lastgood operator is down, cannot reach the API, or is not scraped.
      description: No rollout moves and no guard changes meanwhile. Nodes still fall back by themselves.
# kube-controller-manager and kube-scheduler have series only while they have a config.
- name: lastgood-components
  rules:
  - alert: LastgoodComponentFallbackFailed
    expr: max by (component, reason) (lastgood_component_condition{type="Degraded", status="True", reason="FallbackFailed"}) == 1
    labels: {severity: critical}
    annotations:
      summary: A {{ $labels.component }} is down, and falling back did not bring it back.
      description: "The recovery is in: lastgood status --component {{ $labels.component }}"
  - alert: LastgoodComponentFellBack
    # A new config's first trial can fail before the counter's zero is scraped, which `increase` would miss.
    expr: |
      sum by (component, node) (
        (lastgood_component_fallbacks_total unless lastgood_component_fallbacks_total offset 15m)
        or increase(lastgood_component_fallbacks_total[15m])
      ) > 0
    labels: {severity: warning}
    annotations:
      summary: "{{ $labels.component }} on {{ $labels.node }} fell back to its last known good revision."
      description: "The error is in: lastgood status --component {{ $labels.component }}"
  - alert: LastgoodComponentRestartAtRisk
    expr: max by (component, node) (lastgood_component_node_restart_risks) > 0
    labels: {severity: warning}
    annotations:
      summary: "{{ $labels.component }} on {{ $labels.node }} would not survive a restart."
      description: "Do not reboot the node. The cause is in: lastgood status --component {{ $labels.component }}"
  - alert: LastgoodComponentRolloutStalled
    expr: max by (component, reason) (lastgood_component_condition{type="Stalled", status="True"}) == 1
    for: 15m
    labels: {severity: warning}
    annotations:
      summary: The configuration of {{ $labels.component }} is not rolling out ({{ $labels.reason }}).
      description: "The cause is in: lastgood status --component {{ $labels.component }}"
  - alert: LastgoodComponentNodeNotReady
    expr: max by (component, node) (lastgood_component_node_ready) == 0
    for: 10m
    labels: {severity: warning}
    annotations:
      summary: On {{ $labels.node }} {{ $labels.component }} is not ready, or its agent is silent.
      description: "The node's state is in: lastgood status --component {{ $labels.component }}"
  - alert: LastgoodComponentNodeHeld
    expr: max by (component, node) (lastgood_component_node_held) == 1
    for: 30m
    labels: {severity: warning}
    annotations:
      summary: "{{ $labels.node }} cannot start a trial of {{ $labels.component }}."
      description: "The cause is in: lastgood status --component {{ $labels.component }}"
  - alert: LastgoodComponentEditSetAside
    expr: max by (component, node) (changes(lastgood_component_node_drift{state="SetAside"}[1h]) > 0 and lastgood_component_node_drift == 1)
    labels: {severity: warning}
    annotations:
      summary: An edit of the manifest on {{ $labels.node }} broke {{ $labels.component }}, and was set aside.
      description: "The edit is in: lastgood status --component {{ $labels.component }}"
