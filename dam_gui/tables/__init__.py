"""From a user's file to a typed table, with what was understood and what was not."""
