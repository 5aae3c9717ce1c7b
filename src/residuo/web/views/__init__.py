"""Each module has a blueprint named `pages`, and each route declares who may use it."""
