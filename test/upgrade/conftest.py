"""pytest keeps a conftest's fixtures to its own directory."""

import runpy

from support import CHECKOUT

server_suite = runpy.run_path(str(CHECKOUT / "test/server/conftest.py"))
globals().update({name: fixture for name, fixture in server_suite.items() if not name.startswith("__")})
