"""Fetch web pages and public Google Drive folders, within limits."""
