"""The second method of `count --verify`. It shares no planning or arithmetic with the engine."""
