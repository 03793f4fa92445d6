"""Random things that other people do to a repository in which Sam Reyes and Jo Doe have hidden."""

HIDDEN_NAMES = ("Sam Reyes", "Reyes, Sam", "Jo Doe")
HIDDEN_ADDRESSES = ("sam@laptop.example", "jo@laptop.example", "jo@lumen.example")
OTHER_NAMES = ("Mallory Mint", "Vera Ek", "Kit Marlow", "vera")


def random_commit(random, addresses):
    """An author and trailers. Only trailers use the hidden names, since a namesake may be shown."""
    author = f"{random.choice(OTHER_NAMES)} <{random.choice(addresses)}>"
    if random.random() < 0.2:
        author = "lander[bot] <bot@lumen.example>"
    names, anywhere = (*HIDDEN_NAMES, *OTHER_NAMES), (*addresses, *HIDDEN_ADDRESSES)
    count = random.randrange(4)
    return author, [f"{random.choice(names)} <{random.choice(anywhere)}>" for _ in range(count)]


def play(random, scene, project, steps):
    """Yields after each commit, merged pull request or reinstall."""
    users = [scene.github.user(login) for login in ("mallory", "kit")]
    addresses = [*(user.noreply for user in users), "vera@home.example", "kit@home.example"]
    for step in range(steps):
        author, coauthors = random_commit(random, addresses)
        trailers = "\n".join(f"Co-authored-by: {each}" for each in coauthors)
        title = random.choice([f"Add part {step}", f"Apply Reyes's note {step}"])
        match random.choice(["push", "push", "merge", "merge", "reinstall"]):
            case "push":
                project.push(f"{title}\n\n{trailers}", author=author)
            case "merge":
                opener = random.choice([*users, scene.newcomer, scene.jo])
                project.merge(opener, title, author=author, trailer=trailers)
            case "reinstall":
                project.hub.installation.delete()
                scene.wait(60)
                scene.install(project)
        yield
