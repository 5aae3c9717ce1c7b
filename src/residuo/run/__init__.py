"""The trusted side of running a notebook: starting workers, watching them, recovering."""
