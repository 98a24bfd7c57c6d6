"""The serial link between a host and the cores."""
