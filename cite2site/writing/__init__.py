"""The user's own writing: its claims, facts and bibliographies."""
