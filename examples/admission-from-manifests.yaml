# An admission policy that holds from the server's first request, and that no API call can remove.
# It needs Kubernetes 1.36 or later. Each plugin loads a whole folder, which may hold only its own kinds.
apiVersion: lastgood.dev/v1alpha1
kind: APIServerConfig
metadata:
  name: cluster
spec:
  args:
    admission-control-config-file: /etc/lastgood/admission.yaml
    feature-gates: ManifestBasedAdmissionControlConfig=true
  files:
    admission.yaml:
      content: |
        apiVersion: apiserver.config.k8s.io/v1
        kind: AdmissionConfiguration
        plugins:
        - name: ValidatingAdmissionPolicy
          configuration:
            apiVersion: apiserver.config.k8s.io/v1
            kind: ValidatingAdmissionPolicyConfiguration
            staticManifestsDir: /etc/lastgood/policies
    policies/keep-namespaces.yaml:
      content: |
        apiVersion: admissionregistration.k8s.io/v1
        kind: ValidatingAdmissionPolicy
        metadata:
          name: keep-namespaces.static.k8s.io
        spec:
          matchConstraints:
            resourceRules:
            - {apiGroups: [""], apiVersions: [v1], operations: [DELETE], resources: [namespaces]}
          validations:
          - expression: "!has(oldObject.metadata.labels) || !('example.com/keep' in oldObject.metadata.labels)"
            message: remove the label example.com/keep before you delete this namespace
    policies/keep-namespaces-binding.yaml:
      content: |
        apiVersion: admissionregistration.k8s.io/v1
        kind: ValidatingAdmissionPolicyBinding
        metadata:
          name: keep-namespaces-binding.static.k8s.io
        spec:
          policyName: keep-namespaces.static.k8s.io
          validationActions: [Deny]
