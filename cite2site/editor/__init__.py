"""What an editor asks about the files that it has open. It only reads."""
