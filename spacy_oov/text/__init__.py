"""What several words say together: phrases, abbreviations and contexts."""
