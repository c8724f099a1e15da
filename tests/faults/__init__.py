"""Things going wrong for real. After each, every acknowledged entry is there once and `verify` is clean."""
