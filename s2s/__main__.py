import sys

from s2s.commands.main import main

sys.exit(main())
