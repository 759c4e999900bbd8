"""What the agent does on its node before, after and between trials. None of it needs the API."""
