# For `promtool test rules`: each alert is silent on a healthy cluster, and fires on its own trouble.
rule_files: [../../charts/lastgood/alerts.yaml]
tests:
- name: a rollout with a short gap and a short stall raises nothing
  interval: 1m
  input_series:
  - {series: 'lastgood_guard_up{guard="namespaces"}', values: 0x60}
  - {series: 'lastgood_condition{type="Stalled", status="True", reason="Refused"}', values: 1x5 stale}
  - {series: 'lastgood_condition{type="Stalled", status="False", reason="RolledOut"}', values: _x6 1x54}
  - {series: 'lastgood_fallbacks_total{node="cp1"}', values: 3x60}
  - {series: 'lastgood_node_ready{node="cp1"}', values: 0x3 1x57}
  - {series: 'lastgood_node_held{node="cp1"}', values: 1x6 0x54}
  - {series: 'lastgood_node_drift{node="cp1", state="SetAside"}', values: 1x60}
  - {series: lastgood_coverage_gaps, values: 2x10 0x50}
  - {series: 'lastgood_coverage_observed_timestamp_seconds{server="cp1"}', values: 0+60x60}
  - {series: lastgood_held_namespaces, values: 1x10 0x50}
  promql_expr_test:
  - {expr: 'count_over_time(ALERTS{alertstate="firing"}[1h])', eval_time: 1h, exp_samples: []}
- name: lasting trouble raises every alert
  interval: 1m
  input_series:
  - {series: 'lastgood_condition{type="Stalled", status="True", reason="FallbackFailed"}', values: 1x40}
  - {series: 'lastgood_condition{type="Degraded", status="True", reason="FallbackFailed"}', values: 1x40}
  - {series: 'lastgood_fallbacks_total{node="cp1"}', values: 0x35 1x5}
  - {series: 'lastgood_node_ready{node="cp1"}', values: 0x40}
  - {series: 'lastgood_node_held{node="cp1"}', values: 1x40}
  - {series: 'lastgood_node_drift{node="cp1", state="SetAside"}', values: 0x20 1x20}
  - {series: lastgood_coverage_gaps, values: 2x40}
  - {series: 'lastgood_coverage_observed_timestamp_seconds{server="cp1"}', values: 0x40}
  - {series: lastgood_held_namespaces, values: 1x40}
  - {series: 'lastgood_stale_api_held_namespaces{group_version="metrics.k8s.io/v1beta1"}', values: 1x40}
  promql_expr_test:
  - expr: count by (alertname) (ALERTS{alertstate="firing"})
    eval_time: 40m
    exp_samples:
    - {labels: '{alertname="LastgoodFallbackFailed"}', value: 1}
    - {labels: '{alertname="LastgoodFellBack"}', value: 1}
    - {labels: '{alertname="LastgoodRolloutStalled"}', value: 1}
    - {labels: '{alertname="LastgoodNodeNotReady"}', value: 1}
    - {labels: '{alertname="LastgoodNodeHeld"}', value: 1}
    - {labels: '{alertname="LastgoodEditSetAside"}', value: 1}
    - {labels: '{alertname="LastgoodCoverageGap"}', value: 1}
    - {labels: '{alertname="LastgoodCoverageOld"}', value: 1}
    - {labels: '{alertname="LastgoodNamespacesHeldByGuard"}', value: 1}
    - {labels: '{alertname="LastgoodNamespacesHeldByDeadAPI"}', value: 1}
    - {labels: '{alertname="LastgoodOperatorAbsent"}', value: 1}
