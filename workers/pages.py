"""Builds the long summary that a visitor has asked for."""

from msgspec import convert

from bot.indexing.narrator.endpoint import Endpoint
from bot.indexing.stages import is_filled
from bot.service import summary_copies
from bot.service.summary_views import View, build_view
from bot.store.jobs import Job
from workers.checkouts import ledger_of, served
from workers.context import Context


def build_page(ctx: Context, job: Job) -> None:
    """If it is too early, nothing is done: a visitor who is still waiting asks again."""
    repository = served(ctx, job.repository_id)
    if repository is None or repository.synced_at is None:
        return
    ledger, view = ledger_of(ctx, repository), convert(job.payload, View)
    if (copy := summary_copies.find(ledger, view)) and copy.is_current(ledger):
        return
    if not (repository.complete or is_filled(ledger, None, view.period)):
        return
    narrator = Endpoint.from_settings(ctx.settings.llm_url, ctx.settings.llm_model, None)
    summary_copies.keep(
        ledger, view, lambda: build_view(ledger, view, narrator, private=repository.private)
    )
