"""`python -m whyfore`."""

from whyfore.cli import main

raise SystemExit(main())
