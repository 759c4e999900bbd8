"""The one place that calls the Kubernetes client."""
