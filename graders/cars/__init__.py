"""The tutorial's nine exercises on the used cars."""
