"""The FPGA processor."""
