"""Plain names for the publishing columns, and a column for each meaning of `outputs.text`."""

import sqlalchemy as sa
from alembic import op

revision = "0006"
down_revision = "0005"

RENAMED = {
    "outputs": {
        "text": "reply",
        "about": "gist_key",
        "asked_at": "requested_at",
        "asked_order": "request_order",
        "asks": "requests",
        "settled_asks": "handled_requests",
        "revision": "desired_revision",
        "settled_revision": "current_revision",
        "intent_at": "first_post_at",
        "doubt_until": "recheck_at",
        "rehearsed": "skipped_by_dry_run",
    },
    "repositories": {"greets": "posts_previous_month"},
    "commands": {"looked": "synced"},
}
KINDS_BY_COLUMN = {
    "settings_error": ["settings-issue"],
    "mentions": ["monthly"],
    "gist_url": ["profile", "gist-link"],
}


def upgrade() -> None:
    op.drop_index("ix_outputs_about")
    op.drop_index("ix_outputs_installation_id_kind_asked_at")
    # Not in batch mode: on SQLite that drops the table, and with it the rows that refer to it.
    for table, names in RENAMED.items():
        for old, new in names.items():
            op.alter_column(table, old, new_column_name=new)
    for columns in (["gist_key"], ["installation_id", "kind", "requested_at"]):
        op.create_index(f"ix_outputs_{'_'.join(columns)}", "outputs", columns)

    for name, kinds in KINDS_BY_COLUMN.items():
        op.add_column("outputs", sa.Column(name, sa.Text()))
        outputs = sa.table("outputs", *map(sa.column, ("kind", "reply", name)))
        moved = {name: outputs.c.reply, "reply": None}
        op.execute(outputs.update().where(outputs.c.kind.in_(kinds)).values(moved))
