"""The triggers that hold entries immutable. An entry can go only after its campaign has.

SQLite alters a table by making it anew, which loses its triggers and trips over those that name it. So a migration
that alters Entry or Campaign goes between `RunPython(remove, install)` and `RunPython(install, remove)`.
"""

from django.apps.registry import Apps
from django.db.backends.base.schema import BaseDatabaseSchemaEditor

REFUSAL = "An entry is never changed or deleted. Record a correction instead."

INSTALL = {
    "sqlite": [
        f"""CREATE TRIGGER entry_no_update BEFORE UPDATE ON campaign_entry
            BEGIN SELECT RAISE(ABORT, '{REFUSAL}'); END""",
        f"""CREATE TRIGGER entry_no_delete BEFORE DELETE ON campaign_entry
            WHEN EXISTS (SELECT 1 FROM campaign_campaign WHERE id = OLD.campaign_id)
            BEGIN SELECT RAISE(ABORT, '{REFUSAL}'); END""",
        # INSERT OR REPLACE deletes without firing the trigger above.
        f"""CREATE TRIGGER entry_no_replace BEFORE INSERT ON campaign_entry
            WHEN EXISTS (SELECT 1 FROM campaign_entry WHERE id = NEW.id)
              OR EXISTS (SELECT 1 FROM campaign_entry WHERE campaign_id = NEW.campaign_id AND position = NEW.position)
              OR EXISTS (SELECT 1 FROM campaign_entry WHERE campaign_id = NEW.campaign_id AND uid = NEW.uid)
            BEGIN SELECT RAISE(ABORT, '{REFUSAL}'); END""",
    ],
    "postgresql": [
        f"""CREATE FUNCTION keep_entries() RETURNS trigger LANGUAGE plpgsql AS $$
            BEGIN
                IF TG_OP = 'DELETE' THEN
                    IF NOT EXISTS (SELECT 1 FROM campaign_campaign WHERE id = OLD.campaign_id) THEN RETURN OLD; END IF;
                ELSIF TG_OP = 'TRUNCATE' THEN
                    IF NOT EXISTS (SELECT 1 FROM campaign_entry) THEN RETURN NULL; END IF;
                END IF;
                RAISE integrity_constraint_violation USING MESSAGE = '{REFUSAL}';
            END $$""",
        """CREATE TRIGGER entry_no_change BEFORE UPDATE OR DELETE ON campaign_entry
           FOR EACH ROW EXECUTE FUNCTION keep_entries()""",
        "CREATE TRIGGER entry_no_truncate BEFORE TRUNCATE ON campaign_entry EXECUTE FUNCTION keep_entries()",
    ],
}

REMOVE = {
    "sqlite": [f"DROP TRIGGER IF EXISTS entry_no_{verb}" for verb in ("update", "delete", "replace")],
    "postgresql": ["DROP FUNCTION IF EXISTS keep_entries CASCADE"],
}


def install(apps: Apps, editor: BaseDatabaseSchemaEditor) -> None:
    for statement in INSTALL[editor.connection.vendor]:
        editor.execute(statement)


def remove(apps: Apps, editor: BaseDatabaseSchemaEditor) -> None:
    for statement in REMOVE[editor.connection.vendor]:
        editor.execute(statement)
