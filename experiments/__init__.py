"""The project's commands, and the rival methods. Not part of the package."""
