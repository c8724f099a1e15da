"""The log as it is stored: entries, their codec, and the story that corrections make of them."""
