"""Checks recorded requests and replies against GitHub's OpenAPI description."""

import json
import os
import re
from functools import cache
from pathlib import Path

import pytest
from openapi_schema_validator import OAS30Validator, oas30_format_checker

PUBLISHED = Path(__file__).parents[3] / ".github-descriptions"


def _read(name, **options):
    path = PUBLISHED / name
    if not path.exists():
        missing = pytest.fail if os.environ.get("CI") else pytest.skip
        missing("GitHub's descriptions are not here. `make descriptions` fetches them.")
    return json.loads(path.read_bytes(), **options)


@cache
def description():
    found = _read("api.github.com.json", object_hook=_allow_null_beside_all_of)
    # It makes an installation's account a user and an enterprise at once; it is either.
    account = found["components"]["schemas"]["installation"]["properties"]["account"]
    account["anyOf"] = account["anyOf"][0]["allOf"]
    return found


def example_events(*names):
    """Pairs of an event's name and one of GitHub's example payloads."""
    events = (event for event in _read("index.json") if event["name"] in names)
    return [(event["name"], payload) for event in events for payload in event["examples"]]


def _allow_null_beside_all_of(node):
    """The description means `nullable` there, where a strict reading gives it no effect."""
    if node.get("nullable") is True and "allOf" in node:
        node["anyOf"] = [{"allOf": node.pop("allOf")}, {"nullable": True, "enum": [None]}]
    return node


def operation_for(request):
    """The path's template and its operation. Addressing by id is undescribed, but the same."""
    path = re.sub(r"^/repositories/\d+", "/repos/owner/repo", request.path)
    alike = (each for each in description()["paths"] if each.count("/") == path.count("/"))
    for template in sorted(alike, key=lambda template: template.count("{")):
        if not template.startswith("/" + path.split("/")[1]):
            continue
        operation = description()["paths"][template].get(request.method.lower())
        if operation and re.fullmatch(re.sub(r"{\w+}", "[^/]+", template), path):
            return template, operation
    raise AssertionError(f"GitHub has no {request.method} {request.path}")


def faults_in(request):
    """What GitHub's description would not allow in this exchange."""
    template, operation = operation_for(request)
    found = [*_query_faults(request, operation), *_body_faults(request, operation)]
    described = operation["responses"].get(str(request.status))
    if described is None and request.status < 400:
        found.append(f"the status {request.status} is not described")
    elif described and "content" in (described := _resolved(described)):
        found += schema_faults(described["content"]["application/json"], request.response.data)
    return [f"{request.method} {template}: {fault}" for fault in found]


def schema_faults(holder, value):
    root = {"components": description()["components"], "allOf": [holder["schema"]]}
    validator = OAS30Validator(root, format_checker=oas30_format_checker)
    return [f"{error.json_path} {error.message[:200]}" for error in validator.iter_errors(value)]


def _query_faults(request, operation):
    parameters = [_resolved(each) for each in operation.get("parameters", ())]
    known = {each["name"]: each for each in parameters if each["in"] == "query"}
    for name, value in request.query.items():
        if name not in known:
            yield f"{name} is no parameter"
        else:
            numeric = known[name]["schema"].get("type") == "integer"
            yield from schema_faults(known[name], int(value) if numeric else value)


def _body_faults(request, operation):
    if not request.body:
        return ["the body is missing"] if operation.get("requestBody", {}).get("required") else []
    holder = operation["requestBody"]["content"]["application/json"]
    unknown = set(request.json) - set(_resolved(holder["schema"])["properties"])
    return [*(f"{name} is no field" for name in unknown), *schema_faults(holder, request.json)]


def _resolved(node):
    if "$ref" not in node:
        return node
    _, _, kind, name = node["$ref"].split("/")
    return description()["components"][kind][name]
