"""Count lattice paths and merge tile maps, on a CPU or an FPGA."""
