# Turn on DRADeviceTaints, an alpha feature, in Kubernetes 1.34. It needs all three components: the API server
# stores a device's taints, the scheduler avoids that device, and the controller manager evicts its pods.
# Apply the whole file at once. lastgood turns a gate on in the API servers first, and off in them last.
apiVersion: lastgood.dev/v1alpha1
kind: APIServerConfig
metadata:
  name: cluster
spec:
  args:
    feature-gates: DRADeviceTaints=true
    runtime-config: resource.k8s.io/v1alpha3=true  # serves DeviceTaintRules, without which no pod is scheduled
---
apiVersion: lastgood.dev/v1alpha1
kind: ControllerManagerConfig
metadata:
  name: cluster
spec:
  args:
    feature-gates: DRADeviceTaints=true
---
apiVersion: lastgood.dev/v1alpha1
kind: SchedulerConfig
metadata:
  name: cluster
spec:
  args:
    feature-gates: DRADeviceTaints=true
