"""The drivers of a machine's keyboard, gamepads and speakers. Only the window uses them."""
