"""What the operator tells /setup, and whether GitHub could work with it."""

import ipaddress
import re
from collections.abc import Mapping
from secrets import token_hex
from urllib.parse import urlsplit

from msgspec import Struct

from bot.environment import web_address
from bot.settings import Settings

LONGEST_APP_NAME = 34
LONGEST_ADDRESS = 300


class SetupForm(Struct, frozen=True):
    public_url: str = ""
    organization: str = ""
    gists: bool = True

    @property
    def app_name(self) -> str:
        """A proposal that GitHub lets them change. No two Apps anywhere may share a name."""
        return f"Byline for {self.organization or token_hex(3)}"[:LONGEST_APP_NAME].rstrip("-_")


def read_form(fields: Mapping[str, str], settings: Settings) -> SetupForm:
    """Takes an address with no scheme or with /webhook, and an organisation as @name or a link."""
    address = fields.get("public_url", "").strip().rstrip("/").removesuffix("/webhook")
    if address and "://" not in address:
        address = f"https://{address}"
    organization = fields.get("organization", "").strip().removeprefix(settings.github_web_url)
    organization = organization.strip("/@").removeprefix("orgs/")
    return SetupForm(settings.public_url or address, organization, "gists" in fields)


def problems(form: SetupForm, settings: Settings) -> dict[str, str]:
    """A sentence for each field that is wrong."""
    found = {}
    if problem := address_problem(form.public_url, settings):
        found["public_url"] = problem
    if not re.fullmatch(r"[\w-]{0,39}", form.organization, re.ASCII):
        found["organization"] = "Give the organisation’s name as it stands in its GitHub address."
    elif form.organization and settings.excludes(form.organization):
        found["organization"] = "BYLINE_ALLOWED_OWNERS leaves this organisation out."
    return found


def address_problem(address: str, settings: Settings) -> str | None:
    try:
        url = urlsplit(web_address(address))
    except ValueError:
        url = None
    if url is None or "@" in url.netloc or len(address) > LONGEST_ADDRESS:
        return "Give an address such as https://byline.example.com."
    host, github = url.hostname or "", urlsplit(settings.github_web_url).hostname or ""
    if _is_this_machine(host) and not _is_this_machine(github):
        return "GitHub cannot reach this machine by that address. Use a tunnel’s."
    # Enterprise Server may well share a private network with Byline.
    if _is_private(host) and (github == "github.com" or github.endswith(".ghe.com")):
        return "GitHub cannot reach a private network. Use a public address, or a tunnel’s."
    return None


def _is_this_machine(host: str) -> bool:
    try:
        ip = ipaddress.ip_address(host)
    except ValueError:
        return host.rstrip(".").rpartition(".")[2] == "localhost"
    return ip.is_loopback or ip.is_unspecified


def _is_private(host: str) -> bool:
    try:
        return not ipaddress.ip_address(host).is_global
    except ValueError:
        return "." not in host or host.endswith((".local", ".internal"))
