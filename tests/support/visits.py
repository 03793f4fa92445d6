"""What a browser does, for Flask's test client."""

import re
from html import unescape


def sign_in(client, github, user, next="/"):
    """Goes to GitHub and back, and returns the callback's response."""
    response = client.get("/sign-in", query_string={"next": next})
    if not response.location.startswith(github.web_url):  # first to the public address
        response = client.get(response.location)
    return client.get(github.authorize(user, response.location))


def field(page, name):
    return unescape(re.search(rf'name="{name}" value="([^"]*)"', page)[1])
