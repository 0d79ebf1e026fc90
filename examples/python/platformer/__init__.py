"""Second Chance: a small platformer on pygame-ce, in which time can be rewound. Run `python -m platformer`."""
