# kind applies this file as its pod network. node-init has already set one up.
apiVersion: v1
kind: ConfigMap
metadata: {name: kind-lab-network, namespace: kube-system}
