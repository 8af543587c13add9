"""Has the shape of an openTPU checkout, with a few instructions and toy arithmetic."""
