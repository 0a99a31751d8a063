from support.suites import folder, original

__all__ = ["folder", "original"]
