"""The vector table: its index and geometry, and the files that hold one."""
