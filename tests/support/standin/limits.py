"""GitHub's primary and secondary rate limits."""

from collections import defaultdict

from tests.support.standin.messages import ApiError, Response

PRIMARY = "API rate limit exceeded for installation."
SECONDARY = "You have exceeded a secondary rate limit. Please wait a few minutes and try again."


class Limits:
    """Set `hourly` to None, or `creations` to (), to lift a limit."""

    def __init__(self):
        self.hourly = 5000
        self.creations = ((80, 60), (500, 3600))  # so many in so many seconds
        self._windows = {}
        self._created = defaultdict(list)

    def spend(self, request):
        """Returns the rate limit's headers."""
        if not request.token:
            return {}
        if request.is_write and request.method == "POST":
            self._create(request)
        if self.hourly is None:
            return {}
        key = request.actor, request.area
        reset, used = self._windows.get(key, (0, 0))
        if not request.at < reset <= request.at + 3600:
            reset, used = int(request.at) + 3600, 0
        if used >= self.hourly:
            error = ApiError(403, PRIMARY)
            error.response = exhausted(request, 403, reset, self.hourly)
            raise error
        self._windows[key] = reset, used + 1
        return quota_headers(request, self.hourly, used + 1, reset)

    def _create(self, request):
        earlier = self._created[request.actor]
        for most, seconds in self.creations:
            if len(earlier) >= most and 0 <= request.at - earlier[-most] < seconds:
                wait = int(earlier[-most] + seconds - request.at) + 1
                raise ApiError(403, SECONDARY, {"Retry-After": wait})
        earlier.append(request.at)


def quota_headers(request, limit, used, reset):
    resource = "graphql" if request.area == "graphql" else "core"
    facts = {"Limit": limit, "Remaining": limit - used, "Used": used, "Reset": int(reset)}
    return {f"X-RateLimit-{name}": value for name, value in {**facts, "Resource": resource}.items()}


def exhausted(request, status, reset, limit=5000):
    headers = quota_headers(request, limit, limit, reset)
    if request.area == "graphql":
        return Response(200, {"errors": [{"type": "RATE_LIMITED", "message": PRIMARY}]}, headers)
    return ApiError(status, PRIMARY, headers).response
