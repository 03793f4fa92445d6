"""Real processes under kills, outages, unreliable deliveries and a failing GitHub."""
