"""openTPU's own simulator, unedited, as a reference."""
