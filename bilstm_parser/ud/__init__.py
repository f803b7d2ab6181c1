"""The rules of Universal Dependencies: as data, in a rulebook, and in the repair of trees."""
