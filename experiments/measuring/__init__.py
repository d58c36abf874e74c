"""Users' jobs, each beside the tool that a user would pick instead."""
