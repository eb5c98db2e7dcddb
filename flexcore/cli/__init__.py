"""The `flexcore` command."""
