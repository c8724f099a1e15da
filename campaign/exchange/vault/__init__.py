"""A vault is a folder of Markdown notes, as Obsidian keeps them. Here one is read, imported and written."""
