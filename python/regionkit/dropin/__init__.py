"""Other libraries' names and signatures, as thin adapters over regionkit's cores."""
