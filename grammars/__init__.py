"""The Lark grammars, installed as the package ``histools_grammars``."""
