# Teaches Argo CD the health of an APIServerConfig, a ControllerManagerConfig and a SchedulerConfig:
#   kubectl -n argocd patch configmap argocd-cm --patch-file contrib/argocd-health.yaml
data:
  resource.customizations.health.lastgood.dev_APIServerConfig: &health |
    local status = obj.status or {}
    if status.observedGeneration ~= obj.metadata.generation then
      return {status = "Progressing", message = "waiting for the operator to see this spec"}
    end
    local conditions = {}
    for _, condition in ipairs(status.conditions or {}) do
      conditions[condition.type] = condition
    end
    local ready, stalled = conditions.Ready or {}, conditions.Stalled or {}
    local health = "Progressing"
    if stalled.status == "True" then
      health = "Degraded"
    elseif ready.status == "True" then
      health = "Healthy"
    elseif ready.reason == "Paused" or ready.reason == "ClientsLockedOut" then
      health = "Suspended"
    end
    return {status = health, message = ready.message or ""}
  resource.customizations.health.lastgood.dev_ControllerManagerConfig: *health
  resource.customizations.health.lastgood.dev_SchedulerConfig: *health
