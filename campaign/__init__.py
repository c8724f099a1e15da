"""The record of play: rules, the ledger, and what is projected from it."""
