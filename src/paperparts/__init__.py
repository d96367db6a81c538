"""paperparts takes academic papers apart. `paperparts.parse("paper.pdf")` returns a Document."""

import lazy_loader

from paperparts.core.version import VERSION

__version__ = VERSION

# The public names are those of __init__.pyi. Each loads on first use, so that importing the package costs nothing.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
