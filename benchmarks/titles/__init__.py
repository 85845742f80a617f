"""Quality of titles."""
