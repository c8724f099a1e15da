"""The pages for bringing a spreadsheet in, and for taking it back."""
