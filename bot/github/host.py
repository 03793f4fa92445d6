"""Where GitHub is. Every address derives from these two, and none from a payload."""

from urllib.parse import quote, urlencode

from msgspec import Struct


class Host(Struct, frozen=True):
    api_url: str
    web_url: str

    def web(self, path: str, **query: str) -> str:
        address = self.web_url.rstrip("/") + quote(path)
        return f"{address}?{urlencode(query)}" if query else address

    def git_url(self, full_name: str) -> str:
        return self.web(f"/{full_name}.git")

    def gist_url(self, gist_id: str) -> str:
        if self.web_url.rstrip("/") == "https://github.com":
            return f"https://gist.github.com/{quote(gist_id, safe='')}"
        return self.web(f"/gist/{gist_id}")

    def install_url(self, slug: str) -> str:
        section = "github-apps" if self.api_url.rstrip("/").endswith("/api/v3") else "apps"
        return self.web(f"/{section}/{slug}/installations/new")

    def app_settings_url(self, name: str, organization: str | None = None, **query: str) -> str:
        """The settings of the App called `name`; "new" is where one is registered."""
        owner = f"/organizations/{organization}" if organization else ""
        return self.web(f"{owner}/settings/apps/{name}", **query)
