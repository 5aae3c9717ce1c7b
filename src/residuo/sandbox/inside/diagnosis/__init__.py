"""The worker's side of diagnosis: trying small edits of a wrong answer."""
