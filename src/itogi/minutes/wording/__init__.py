"""An item's text, made from the speakers' own words."""
