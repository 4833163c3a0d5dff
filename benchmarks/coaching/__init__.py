"""Error rates, habits and luck, on players whom the engine never met."""
