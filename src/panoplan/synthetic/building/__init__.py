"""Plans, walls, ceilings and joinery, and where cameras stand among them."""
