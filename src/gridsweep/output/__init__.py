"""Write shapes for engines and pictures for people."""
