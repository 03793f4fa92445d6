"""Checks recorded requests and replies against GitHub's OpenAPI description."""

import json
import re
from functools import cache
from pathlib import Path

import pytest
from openapi_schema_validator import OAS30Validator, oas30_format_checker

DESCRIPTION = Path(__file__).parents[4] / "shared" / "github" / "openapi-subset.json"


@cache
def description():
    if not DESCRIPTION.exists():
        pytest.skip("GitHub's OpenAPI description is not in ../shared/github.")
    found = json.loads(DESCRIPTION.read_text(), object_hook=_allow_null_beside_all_of)
    # This copy makes an installation's account a user and an enterprise at once; it is either.
    account = found["components"]["schemas"]["installation"]["properties"]["account"]
    account["anyOf"] = account["anyOf"][0]["allOf"]
    return found


def _allow_null_beside_all_of(node):
    """The description means `nullable` there, where a strict reading gives it no effect."""
    if node.get("nullable") is True and "allOf" in node:
        node["anyOf"] = [{"allOf": node.pop("allOf")}, {"nullable": True, "enum": [None]}]
    return node


def operation_for(request):
    """The path's template and its operation. Addressing by id is undescribed, but the same."""
    path = re.sub(r"^/repositories/\d+", "/repos/owner/repo", request.path)
    templates = sorted(description()["paths"], key=lambda template: template.count("{"))
    for template in templates:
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
