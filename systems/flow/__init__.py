"""What leads from one part of a game to the next: menus, the pause, fades, and hints that name keys."""
