# For `promtool test rules`: each alert is silent on a healthy cluster, and fires on its own trouble.
rule_files: [../../charts/lastgood/alerts.yaml]
tests:
- name: a rollout with a short gap and a short stall raises nothing
  interval: 1m
  input_series:
  - {series: 'lastgood_guard_up{guard="namespaces"}', values: 0x60}
  - {series: 'lastgood_condition{type="Stalled", status="True", reason="Refused"}', values: 1x5 stale}
  - {series: 'lastgood_condition{type="Stalled", status="False", reason="RolledOut"}', values: _x6 1x54}
  - {series: 'lastgood_upgrade_condition{type="Stalled", status="True", reason="Refused"}', values: 1x5 stale}
  - {series: 'lastgood_fallbacks_total{node="cp1"}', values: 3x60}
  - {series: 'lastgood_node_ready{node="cp1"}', values: 0x3 1x57}
  - {series: 'lastgood_node_held{node="cp1"}', values: 1x6 0x54}
  - {series: 'lastgood_node_drift{node="cp1", state="SetAside"}', values: 1x60}
  - {series: lastgood_coverage_gaps, values: 2x10 0x50}
  - {series: 'lastgood_coverage_observed_timestamp_seconds{server="cp1"}', values: 0+60x60}
  - {series: lastgood_held_namespaces, values: 1x10 0x50}
  - {series: 'lastgood_node_restart_risks{node="cp1"}', values: 0x60}
  - {series: 'lastgood_last_trial_unavailable_seconds{node="cp1"}', values: 0x20 1.5x40}
  - {series: 'lastgood_last_trial_end_timestamp_seconds{node="cp1"}', values: 0x20 1250x40}
  promql_expr_test:
  - {expr: 'count_over_time(ALERTS{alertstate="firing"}[1h])', eval_time: 1h, exp_samples: []}
- name: lasting trouble raises every alert
  interval: 1m
  input_series:
  - {series: 'lastgood_condition{type="Stalled", status="True", reason="FallbackFailed"}', values: 1x40}
  - {series: 'lastgood_condition{type="Degraded", status="True", reason="FallbackFailed"}', values: 1x40}
  - {series: 'lastgood_upgrade_condition{type="Stalled", status="True", reason="Refused"}', values: 1x40}
  - {series: 'lastgood_fallbacks_total{node="cp1"}', values: 0x35 1x5}
  - {series: 'lastgood_node_ready{node="cp1"}', values: 0x40}
  - {series: 'lastgood_node_held{node="cp1"}', values: 1x40}
  - {series: 'lastgood_node_drift{node="cp1", state="SetAside"}', values: 0x20 1x20}
  - {series: lastgood_coverage_gaps, values: 2x40}
  - {series: 'lastgood_coverage_observed_timestamp_seconds{server="cp1"}', values: 0x40}
  - {series: lastgood_held_namespaces, values: 1x40}
  - {series: 'lastgood_stale_api_held_namespaces{group_version="metrics.k8s.io/v1beta1"}', values: 1x40}
  - {series: 'lastgood_node_restart_risks{node="cp1"}', values: 1x40}
  - {series: 'lastgood_last_trial_unavailable_seconds{node="cp1"}', values: 0x35 28x5}
  - {series: 'lastgood_last_trial_end_timestamp_seconds{node="cp1"}', values: 0x35 2150x5}
  promql_expr_test:
  - expr: count by (alertname) (ALERTS{alertstate="firing"})
    eval_time: 40m
    exp_samples:
    - {labels: '{alertname="LastgoodFallbackFailed"}', value: 1}
    - {labels: '{alertname="LastgoodFellBack"}', value: 1}
    - {labels: '{alertname="LastgoodRestartAtRisk"}', value: 1}
    - {labels: '{alertname="LastgoodOutageInTrial"}', value: 1}
    - {labels: '{alertname="LastgoodRolloutStalled"}', value: 1}
    - {labels: '{alertname="LastgoodUpgradeStalled"}', value: 1}
    - {labels: '{alertname="LastgoodNodeNotReady"}', value: 1}
    - {labels: '{alertname="LastgoodNodeHeld"}', value: 1}
    - {labels: '{alertname="LastgoodEditSetAside"}', value: 1}
    - {labels: '{alertname="LastgoodCoverageGap"}', value: 1}
    - {labels: '{alertname="LastgoodCoverageOld"}', value: 1}
    - {labels: '{alertname="LastgoodNamespacesHeldByGuard"}', value: 1}
    - {labels: '{alertname="LastgoodNamespacesHeldByDeadAPI"}', value: 1}
    - {labels: '{alertname="LastgoodOperatorAbsent"}', value: 1}
- name: a certificate is announced 30 days ahead, unless it is renewed within the hour
  interval: 1m
  input_series:
  - {series: 'lastgood_guard_up{guard="namespaces"}', values: 0x120}
  - {series: 'lastgood_certificate_expiration_timestamp_seconds{node="cp1", certificate="ca"}', values: 2700000x120}
  - {series: 'lastgood_certificate_expiration_timestamp_seconds{node="cp1", certificate="apiserver"}', values: 2592000x20 31536000x100}
  - {series: 'lastgood_certificate_expiration_timestamp_seconds{node="cp2", certificate="apiserver"}', values: 2592000x120}
  - {series: 'lastgood_certificate_expiration_timestamp_seconds{node="cp3", certificate="apiserver"}', values: 86400x120}
  - {series: 'lastgood_certificate_not_loaded{node="cp1", certificate="scheduler.conf", used_by="kube-scheduler"}', values: 0x20 1x5 0x95}
  - {series: 'lastgood_certificate_not_loaded{node="cp2", certificate="scheduler.conf", used_by="kube-scheduler"}', values: 1x120}
  - {series: 'lastgood_maintenance_condition{type="Stalled", status="True", reason="TaskFailed"}', values: 1x120}
  promql_expr_test:
  - expr: count by (alertname, node) (count_over_time(ALERTS{alertstate="firing"}[2h]))
    eval_time: 2h
    exp_samples:
    - {labels: '{alertname="LastgoodCertificateExpiresSoon", node="cp2"}', value: 1}
    - {labels: '{alertname="LastgoodCertificateExpiresSoon", node="cp3"}', value: 1}
    - {labels: '{alertname="LastgoodCertificateAboutToExpire", node="cp3"}', value: 1}
    - {labels: '{alertname="LastgoodCertificateNotLoaded", node="cp2"}', value: 1}
    - {labels: '{alertname="LastgoodMaintenanceFailed"}', value: 1}
- name: a restart risk is raised at once, for its node alone, and ends with its cause
  interval: 1m
  input_series:
  - {series: 'lastgood_node_restart_risks{node="cp1"}', values: 0x10}
  - {series: 'lastgood_node_restart_risks{node="cp2"}', values: 0 0 2 2 0x6}
  alert_rule_test:
  - alertname: LastgoodRestartAtRisk
    eval_time: 2m
    exp_alerts:
    - exp_labels: {node: cp2, severity: warning}
      exp_annotations:
        summary: The API server on cp2 would not survive a restart.
        description: "Do not reboot the node. The cause is in: kubectl describe apiserverconfig cluster"
  - {alertname: LastgoodRestartAtRisk, eval_time: 4m, exp_alerts: []}
- name: an outage is raised by an operator that starts after the trial, and ends by itself
  interval: 1m
  input_series:
  - {series: 'lastgood_last_trial_unavailable_seconds{node="cp1"}', values: _x3 35x30}
  - {series: 'lastgood_last_trial_end_timestamp_seconds{node="cp1"}', values: _x3 60x30}
  alert_rule_test:
  - alertname: LastgoodOutageInTrial
    eval_time: 3m
    exp_alerts:
    - exp_labels: {node: cp1, severity: warning}
      exp_annotations:
        summary: During a trial, clients of cp1 got no answer for 35s.
        description: "The trial's steps are in: lastgood logs --monitor --node cp1"
  - {alertname: LastgoodOutageInTrial, eval_time: 17m, exp_alerts: []}
- name: a component's rollout with a short stall raises nothing, nor does a config that is added later
  interval: 1m
  input_series:
  - {series: 'lastgood_guard_up{guard="namespaces"}', values: 0x60}
  - {series: 'lastgood_component_condition{component="kube-scheduler", type="Stalled", status="True", reason="Refused"}', values: 1x5 stale}
  - {series: 'lastgood_component_fallbacks_total{component="kube-scheduler", node="cp1"}', values: 0x60}
  - {series: 'lastgood_component_fallbacks_total{component="kube-controller-manager", node="cp1"}', values: _x30 0x30}
  - {series: 'lastgood_component_node_ready{component="kube-scheduler", node="cp1"}', values: 0x3 1x57}
  - {series: 'lastgood_component_node_held{component="kube-scheduler", node="cp1"}', values: 1x6 0x54}
  - {series: 'lastgood_component_node_drift{component="kube-scheduler", node="cp1", state="SetAside"}', values: 1x60}
  - {series: 'lastgood_component_node_restart_risks{component="kube-scheduler", node="cp1"}', values: 0x60}
  promql_expr_test:
  - {expr: 'count_over_time(ALERTS{alertstate="firing"}[1h])', eval_time: 1h, exp_samples: []}
- name: lasting trouble of the scheduler raises its alerts, beside a healthy controller manager
  interval: 1m
  input_series:
  - {series: 'lastgood_component_condition{component="kube-scheduler", type="Stalled", status="True", reason="FallbackFailed"}', values: 1x40}
  - {series: 'lastgood_component_condition{component="kube-scheduler", type="Degraded", status="True", reason="FallbackFailed"}', values: 1x40}
  - {series: 'lastgood_component_fallbacks_total{component="kube-scheduler", node="cp1"}', values: 0x35 1x5}
  - {series: 'lastgood_component_node_restart_risks{component="kube-scheduler", node="cp1"}', values: 1x40}
  - {series: 'lastgood_component_node_ready{component="kube-scheduler", node="cp1"}', values: 0x40}
  - {series: 'lastgood_component_node_held{component="kube-scheduler", node="cp1"}', values: 1x40}
  - {series: 'lastgood_component_node_drift{component="kube-scheduler", node="cp1", state="SetAside"}', values: 0x20 1x20}
  - {series: 'lastgood_component_fallbacks_total{component="kube-controller-manager", node="cp1"}', values: 0x40}
  - {series: 'lastgood_component_node_ready{component="kube-controller-manager", node="cp1"}', values: 1x40}
  - {series: 'lastgood_component_node_held{component="kube-controller-manager", node="cp1"}', values: 0x40}
  alert_rule_test:
  - alertname: LastgoodComponentFallbackFailed
    eval_time: 40m
    exp_alerts:
    - exp_labels: {component: kube-scheduler, reason: FallbackFailed, severity: critical}
      exp_annotations:
        summary: A kube-scheduler is down, and falling back did not bring it back.
        description: "The recovery is in: lastgood status --component kube-scheduler"
  - alertname: LastgoodComponentFellBack
    eval_time: 40m
    exp_alerts:
    - exp_labels: {component: kube-scheduler, node: cp1, severity: warning}
      exp_annotations:
        summary: kube-scheduler on cp1 fell back to its last known good revision.
        description: "The error is in: lastgood status --component kube-scheduler"
  - alertname: LastgoodComponentRestartAtRisk
    eval_time: 40m
    exp_alerts:
    - exp_labels: {component: kube-scheduler, node: cp1, severity: warning}
      exp_annotations:
        summary: kube-scheduler on cp1 would not survive a restart.
        description: "Do not reboot the node. The cause is in: lastgood status --component kube-scheduler"
  - alertname: LastgoodComponentRolloutStalled
    eval_time: 40m
    exp_alerts:
    - exp_labels: {component: kube-scheduler, reason: FallbackFailed, severity: warning}
      exp_annotations:
        summary: The configuration of kube-scheduler is not rolling out (FallbackFailed).
        description: "The cause is in: lastgood status --component kube-scheduler"
  - alertname: LastgoodComponentNodeNotReady
    eval_time: 40m
    exp_alerts:
    - exp_labels: {component: kube-scheduler, node: cp1, severity: warning}
      exp_annotations:
        summary: On cp1 kube-scheduler is not ready, or its agent is silent.
        description: "The node's state is in: lastgood status --component kube-scheduler"
  - alertname: LastgoodComponentNodeHeld
    eval_time: 40m
    exp_alerts:
    - exp_labels: {component: kube-scheduler, node: cp1, severity: warning}
      exp_annotations:
        summary: cp1 cannot start a trial of kube-scheduler.
        description: "The cause is in: lastgood status --component kube-scheduler"
  - alertname: LastgoodComponentEditSetAside
    eval_time: 40m
    exp_alerts:
    - exp_labels: {component: kube-scheduler, node: cp1, severity: warning}
      exp_annotations:
        summary: An edit of the manifest on cp1 broke kube-scheduler, and was set aside.
        description: "The edit is in: lastgood status --component kube-scheduler"
- name: a fallback before a new config's first scrape is raised, and ends by itself
  interval: 1m
  input_series:
  - {series: 'lastgood_component_fallbacks_total{component="kube-scheduler", node="cp1"}', values: _x20 1x30}
  alert_rule_test:
  - alertname: LastgoodComponentFellBack
    eval_time: 21m
    exp_alerts:
    - exp_labels: {component: kube-scheduler, node: cp1, severity: warning}
      exp_annotations:
        summary: kube-scheduler on cp1 fell back to its last known good revision.
        description: "The error is in: lastgood status --component kube-scheduler"
  - {alertname: LastgoodComponentFellBack, eval_time: 36m, exp_alerts: []}
