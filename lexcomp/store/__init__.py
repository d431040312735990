"""What is on disk, and how it is committed. docs/store.md describes the format."""
