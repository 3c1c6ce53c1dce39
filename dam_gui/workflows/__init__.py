"""What a user does: project in, project out."""
