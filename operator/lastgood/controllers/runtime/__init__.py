"""What the operator and the agent share as processes."""
