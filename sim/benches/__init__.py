"""cocotb benches, one module for each interface."""
