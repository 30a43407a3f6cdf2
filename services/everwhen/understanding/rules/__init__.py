"""The reader that needs no model: grammars of English, German, Spanish and Chinese."""
