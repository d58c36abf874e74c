"""Lists of terms: reading them, and growing them from some texts."""
