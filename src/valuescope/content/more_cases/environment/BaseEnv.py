"""The base class that the published format has every environment derive from."""


class BaseEnv:
    """Empty: the sandbox does the dispatching, and supplies a class like this one."""
