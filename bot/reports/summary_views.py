"""A repository's summary as a visitor asks for it: a page, a document or a list of commits."""

from typing import Literal

from msgspec import Struct

from bot.analysis.period import ALL_TIME, Period
from bot.indexing.history import RepositoryHistory
from bot.narrator.endpoint import Endpoint
from bot.narrator.narrate import Narrator
from bot.profile.listings import CommitList
from bot.profile.model import Summary
from bot.render.json_output import summary_json
from bot.render.markdown.summary import summary_document
from bot.render.pages.files import summary_file
from bot.render.pages.summary_page import SummaryPage, summary_page
from bot.reports.build import load_commits, load_summary
from bot.reports.scope import Scope

Format = Literal["html", "md", "json"]
Content = SummaryPage | CommitList | str

_DOCUMENTS = {"html": summary_file, "md": summary_document, "json": summary_json}


class View(Struct, frozen=True):
    period: Period
    form: Format | Literal["page", "commits"] = "page"  # the card is drawn from the page

    @property
    def is_document(self) -> bool:
        return self.form in _DOCUMENTS


def build_view(
    history: RepositoryHistory, view: View, narrator: Endpoint | None, *, private: bool
) -> Content:
    def load(period: Period) -> Summary:
        barred = [history.history_id] if private else []
        return load_summary(Scope((history,), period), Narrator(narrator, barred, ask=False))

    if view.form == "commits":
        return load_commits(Scope((history,), view.period))
    summary = load(view.period)
    if view.is_document:
        return _DOCUMENTS[view.form](summary)
    now = history.this_month()
    finished = [each.month for each in summary.months if each.month < now]
    if view.period == ALL_TIME and finished and len(summary.months) > 1:
        return summary_page(summary, load(Period.of_month(finished[0])))
    return summary_page(summary)
