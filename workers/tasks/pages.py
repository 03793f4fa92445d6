"""Builds the long summary that a visitor has asked for."""

from msgspec import convert

from bot.indexing.stages import is_filled
from bot.jobs.jobs import Job
from bot.narrator.endpoint import Endpoint
from bot.reports import summary_copies
from bot.reports.summary_views import View, build_view
from workers.checkouts import history_of, served
from workers.context import Context


def build_page(ctx: Context, job: Job) -> None:
    """If it is too early, nothing is done: a visitor who is still waiting asks again."""
    repository = served(ctx, job.repository_id)
    if repository is None or repository.synced_at is None:
        return
    history, view = history_of(ctx, repository), convert(job.payload, View)
    if (copy := summary_copies.find(history, view)) and copy.is_current(history):
        return
    if not (repository.complete or is_filled(history, None, view.period)):
        return
    narrator = Endpoint.from_settings(ctx.settings.llm_url, ctx.settings.llm_model, None)
    summary_copies.keep(
        history, view, lambda: build_view(history, view, narrator, private=repository.private)
    )
