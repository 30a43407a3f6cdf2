"""The access service: keys, tenants, limits and sign-in."""
