"""Machinery that turns the chapters' objectives into fast and safe fits. It is not public."""
