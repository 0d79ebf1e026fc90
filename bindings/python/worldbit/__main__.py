"""`python -m worldbit` is the `worldbit` command."""

import sys

from ._command import main

sys.exit(main())
