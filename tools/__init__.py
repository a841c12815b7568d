"""Tools, and the gate and executor through which every call passes."""
