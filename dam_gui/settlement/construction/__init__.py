"""What a site asks of a dam that is being built: slab casting, camber, modulus and contours."""
