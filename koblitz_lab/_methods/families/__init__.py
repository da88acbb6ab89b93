"""A module for each family of methods. Each lists its classes in METHODS, and is found by that.

A recoder's name is a method's name too, without a class here; a class of that name goes first.
"""
