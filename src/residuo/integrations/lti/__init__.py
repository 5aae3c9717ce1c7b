"""LTI 1.3, through pylti1p3next. Nothing here touches the store, so it can wait for the network."""
