"""Pure functions that decide the next step of a rollout, and derive its status. Start at `plan.decide`."""
