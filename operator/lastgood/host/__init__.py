"""The Linux node: its files, processes, clock and packet filter. It knows of no trial or component."""
