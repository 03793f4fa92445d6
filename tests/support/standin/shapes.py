"""The JSON of each resource, with every field that GitHub's description requires."""

from urllib.parse import quote

from tests.support.standin.messages import iso

USER_LINKS = "avatar events followers following gists organizations received_events repos starred"
REPOSITORY_LINKS = (
    "archive assignees blobs branches collaborators comments commits compare contents contributors "
    "deployments downloads events forks git git_commits git_refs git_tags hooks issue_comment "
    "issue_events issues keys labels languages merges milestones notifications pulls releases ssh "
    "stargazers statuses subscribers subscription svn tags teams trees"
)
REPOSITORY_COUNTS = (
    "forks forks_count network_count open_issues open_issues_count stargazers_count "
    "subscribers_count watchers watchers_count"
)
PULL_LINKS = "comments commits diff issue patch review_comment review_comments statuses"


def links(url, names):
    return {"url": url, **{f"{name}_url": f"{url}/{name}" for name in names.split()}}


def identity(thing):
    return {"id": thing.id, "node_id": f"N_{thing.id}"}


def times(thing):
    updated_at = getattr(thing, "updated_at", thing.created_at)
    return {"created_at": iso(thing.created_at), "updated_at": iso(updated_at)}


def user(who):
    return {
        **identity(who),
        **links(f"{who.github.api_url}/users/{quote(who.login)}", f"{USER_LINKS} subscriptions"),
        "login": who.login,
        "type": who.type,
        "html_url": f"{who.github.web_url}/{quote(who.login)}",
        "gravatar_id": "",
        "site_admin": False,
    }


def profile(who):
    return {
        **user(who),
        "user_view_type": "public",
        **dict.fromkeys(("bio", "blog", "company", "email", "hireable", "location", "name")),
        **dict.fromkeys(("followers", "following", "public_gists", "public_repos"), 0),
        **dict.fromkeys(("created_at", "updated_at"), iso(1_500_000_000)),
    }


def app(github, which):
    return {
        **identity(which),
        **dict.fromkeys(("created_at", "updated_at"), iso(1_700_000_000)),
        **dict.fromkeys(("external_url", "html_url"), f"{github.web_url}/github-apps/{which.slug}"),
        "slug": which.slug,
        "name": which.name,
        "client_id": which.client_id,
        "description": None,
        "owner": user(which.owner),
        "permissions": which.permissions,
        "events": which.events,
    }


def installation(it):
    github = it.github
    return {
        **times(it),
        "id": it.id,
        "account": user(it.account),
        "app_id": github.app.id,
        "app_slug": github.app.slug,
        "target_id": it.account.id,
        "target_type": it.account.type,
        "repository_selection": "selected",
        "access_tokens_url": f"{github.api_url}/app/installations/{it.id}/access_tokens",
        "repositories_url": f"{github.api_url}/installation/repositories",
        "html_url": f"{github.web_url}/settings/installations/{it.id}",
        "permissions": dict(it.permissions),
        "events": list(github.app.events),
        "single_file_name": None,
        "suspended_at": iso(it.suspended_at),
        "suspended_by": user(it.account) if it.suspended_at else None,
    }


def repository_stub(it):
    return {**identity(it), "name": it.name, "full_name": it.full_name, "private": it.private}


def repository_url(it):
    return f"{it.github.api_url}/repos/{it.full_name}"


def repository(it):
    features = ("has_discussions", "has_downloads", "has_pages", "has_projects", "has_wiki")
    return {
        **repository_stub(it),
        **links(repository_url(it), REPOSITORY_LINKS),
        **times(it),
        **dict.fromkeys(REPOSITORY_COUNTS.split(), 0),
        **dict.fromkeys(("description", "homepage", "language", "license", "mirror_url")),
        **dict.fromkeys((*features, "disabled"), False),
        "owner": user(it.owner),
        "html_url": f"{it.github.web_url}/{it.full_name}",
        "clone_url": f"{it.github.web_url}/{it.full_name}.git",
        "visibility": "private" if it.private else "public",
        "fork": it.fork,
        "archived": it.archived,
        "has_issues": it.has_issues,
        "default_branch": it.default_branch,
        "size": 100,
        "pushed_at": iso(it.pushed_at),
    }


def push(it, branch, before, after):
    created, deleted = not before.strip("0"), not after.strip("0")
    span = after if created else f"{before}..{after}"
    log = "" if deleted else it.git("log", "-2048", "--format=%H%x00%aN%x00%aE%x00%s", span, "--")
    commits = [
        {"id": sha, "author": {"name": name, "email": email}, "message": subject, "distinct": True}
        for sha, name, email, subject in (line.split("\0") for line in log.split("\n") if line)
    ][::-1]
    moved = not (created or deleted or before == after)
    epochs = {"created_at": int(it.created_at), "pushed_at": int(it.pushed_at)}
    return {
        "ref": f"refs/heads/{branch}",
        "before": before,
        "after": after,
        "created": created,
        "deleted": deleted,
        "forced": moved and it.git("merge-base", before, after) != before,
        "commits": commits,
        "head_commit": commits[-1] if commits else None,
        "repository": {**repository(it), **epochs},
    }


def label(it, name):
    return {
        **identity(it),
        **dict.fromkeys(("archived_at", "archived_by")),
        "url": f"{repository_url(it)}/labels/{quote(name)}",
        "name": name,
        "description": "",
        "color": "ededed",
        "default": False,
    }


def authored(github, thing):
    ours = thing.user is github.app.bot
    return {
        **identity(thing),
        **times(thing),
        "user": user(thing.user),
        "body": thing.body,
        "author_association": "NONE",
        "performed_via_github_app": app(github, github.app) if ours else None,
    }


def thread_page(thread):
    kind = "pull" if hasattr(thread, "reviews") else "issues"
    return f"{thread.github.web_url}/{thread.repository.full_name}/{kind}/{thread.number}"


def issue(thread):
    home = repository_url(thread.repository)
    data = {
        **authored(thread.github, thread),
        **links(f"{home}/issues/{thread.number}", "comments events labels"),
        **dict.fromkeys(("assignee", "milestone")),
        "number": thread.number,
        "title": thread.title,
        "state": thread.state,
        "locked": thread.locked,
        "comments": len(thread.comments),
        "labels": [label(thread.repository, name) for name in thread.labels],
        "closed_at": iso(thread.closed_at),
        "html_url": thread_page(thread),
        "repository_url": home,
    }
    if hasattr(thread, "reviews"):
        pull_links = links(f"{home}/pulls/{thread.number}", "diff html patch")
        data["pull_request"] = {**pull_links, "merged_at": iso(thread.merged_at)}
    return data


def comment(it):
    home = repository_url(it.thread.repository)
    return {
        **authored(it.thread.github, it),
        "url": f"{home}/issues/comments/{it.id}",
        "html_url": f"{thread_page(it.thread)}#issuecomment-{it.id}",
        "issue_url": f"{home}/issues/{it.thread.number}",
    }


def listed_pull(it):
    url = f"{repository_url(it.repository)}/pulls/{it.number}"
    related = "comments commits html issue review_comment review_comments self statuses"
    branch = {"repo": repository(it.repository), "sha": "1" * 40, "user": user(it.user)}
    only_issues = ("comments", "performed_via_github_app", "pull_request")
    return {
        **{name: value for name, value in issue(it).items() if name not in only_issues},
        **links(url, PULL_LINKS),
        "_links": {name: {"href": url} for name in related.split()},
        "base": {**branch, "label": it.base, "ref": it.base},
        "head": {**branch, "label": "topic", "ref": "topic"},
        "merged_at": iso(it.merged_at),
        "merge_commit_sha": it.merge_sha or "f" * 40,  # before a merge, a throwaway test merge
        "auto_merge": None,
    }


def pull(it):
    return {
        **listed_pull(it),
        **dict.fromkeys(("additions", "changed_files", "deletions", "review_comments"), 0),
        "comments": len(it.comments),
        "commits": it.commit_count,
        "merged": it.merged_at is not None,
        "merged_by": user(it.repository.owner) if it.merged_at else None,
        "mergeable": None,
        "mergeable_state": "unknown",
        "maintainer_can_modify": False,
    }


def review(thread, it):
    page = thread_page(thread)
    return {
        **identity(it),
        **({"submitted_at": iso(it.submitted_at)} if it.submitted_at else {}),
        "user": user(it.user),
        "body": "",
        "state": it.state.upper(),
        "commit_id": None,
        "html_url": page,
        "pull_request_url": f"{repository_url(thread.repository)}/pulls/{thread.number}",
        "_links": {"html": {"href": page}, "pull_request": {"href": page}},
        "author_association": "NONE",
    }


def merged_event(it):
    home = repository_url(it.repository)
    return {
        **identity(it),
        "url": f"{home}/issues/events/{it.id}",
        "actor": user(it.repository.owner),
        "event": "merged",
        "commit_id": it.merge_sha,
        "commit_url": f"{home}/commits/{it.merge_sha}",
        "created_at": iso(it.merged_at),
        "performed_via_github_app": None,
    }
