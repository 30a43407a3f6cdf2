"""The graph service: neighbours, paths, profiles and merge proposals. It changes no memory."""
