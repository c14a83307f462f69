"""The contenders. Each listens on a loopback port and keeps its state in a folder of its own."""
