"""The streaming row sweep."""
