"""Spreadsheets in: bytes become tabs, tabs become tables, their rows become actions, and the actions one batch."""
