"""``python -m evteach`` is the ``evteach`` command."""

from evteach.app.cli import main

if __name__ == "__main__":
    raise SystemExit(main())
