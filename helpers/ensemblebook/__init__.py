"""The scikit-learn helpers behind The Ensemble Book."""

import lazy_loader as _lazy

__version__ = "0.1.0"

# The public names are listed in __init__.pyi. Each is imported when it is first used.
__getattr__, __dir__, __all__ = _lazy.attach_stub(__name__, __file__)
