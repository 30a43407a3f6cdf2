"""What Everwhen knows about English, German, Spanish and Chinese, as pure code: no I/O and no clock."""
