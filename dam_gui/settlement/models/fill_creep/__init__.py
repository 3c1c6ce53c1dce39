"""Settlement as a sum over past load steps, each compressing the fill at once and then by creep."""
