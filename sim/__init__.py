"""Simulators and test benches for the gateware."""
