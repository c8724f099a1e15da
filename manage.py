#!/usr/bin/env python
from tracker.cli import manage

if __name__ == "__main__":
    manage()
