"""Builds the page, list, card or document that a visitor has asked for."""

from msgspec import convert

from bot.jobs.jobs import Job
from bot.reports import stored_pages
from bot.reports.pages import PageRequest, plan_page
from workers.app import task
from workers.checkouts import history_of, served
from workers.context import Context


@task("page")
def build_page(ctx: Context, job: Job) -> None:
    """If it is too early, nothing is done: a visitor who is still waiting asks again."""
    repository = served(ctx, job.repository_id)
    if repository is None or repository.synced_at is None:
        return
    request = convert(job.payload, PageRequest)
    plan = plan_page(request, history_of(ctx, repository), repository, ctx.settings.github_web_url)
    if plan is None or not (repository.complete or plan.is_ready()):
        return
    _, is_current = stored_pages.find(plan)
    if not is_current:
        stored_pages.build(plan, ctx.settings.llm_url)
