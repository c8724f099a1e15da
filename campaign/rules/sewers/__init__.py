"""The Sewers: a fan-made board that lies under the City of Talisman."""
