"""What the learned methods, `fast` and `accurate`, share: features, blocks and gap scores."""
