"""The sub-commands of dam-cli, one module a subject."""
