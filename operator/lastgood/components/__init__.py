"""The static pods that lastgood manages. `base.py` says what the rest of lastgood needs from each."""
