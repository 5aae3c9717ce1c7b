"""Each policy is applied to every request or every reply, and starts from "deny"."""
