"""What every page needs: access, errors, forms, the design and charts."""
