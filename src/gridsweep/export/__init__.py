"""The cores as Verilog with AXI4-Stream ports, for other designs to use."""
