# Add a scheduler profile that fills the busiest nodes first. A pod asks for it with schedulerName: bin-packing.
apiVersion: lastgood.dev/v1alpha1
kind: SchedulerConfig
metadata:
  name: cluster
spec:
  args:
    config: /etc/lastgood/scheduler.yaml
  files:
    scheduler.yaml:
      content: |
        apiVersion: kubescheduler.config.k8s.io/v1
        kind: KubeSchedulerConfiguration
        clientConnection:
          kubeconfig: /etc/kubernetes/scheduler.conf  # with --config, kubeadm's --kubeconfig is ignored
        profiles:
        - schedulerName: default-scheduler  # without it, pods that name no scheduler stay Pending
        - schedulerName: bin-packing
          pluginConfig:
          - name: NodeResourcesFit
            args:
              scoringStrategy:
                type: MostAllocated
                resources:
                - {name: cpu, weight: 1}
                - {name: memory, weight: 1}
