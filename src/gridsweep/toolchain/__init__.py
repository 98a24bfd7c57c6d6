"""From gateware to a board: Yosys, nextpnr, the packers and openFPGALoader."""
