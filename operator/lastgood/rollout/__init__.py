"""Pure: what is observed decides the next step of a rollout, and its conditions."""
