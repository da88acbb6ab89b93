"""Simulation, Verilog and synthesis, with tools that pip installs."""
