"""What only the running site needs: cached grades, background tasks and sign-in links."""
