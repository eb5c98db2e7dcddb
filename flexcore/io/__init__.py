"""Files that flexcore reads and writes."""
