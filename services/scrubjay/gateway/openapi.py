"""The OpenAPI document, made from the same declarations as the routes."""

from __future__ import annotations

from typing import Any

from fastapi import FastAPI
from fastapi.openapi.utils import get_openapi
from pydantic.json_schema import JsonSchemaMode, models_json_schema

from scrubjay import __version__
from scrubjay.api.errors import Code
from scrubjay.api.operations import OPERATIONS

_REFUSAL = {
    "type": "object",
    "properties": {"error": {"type": "string", "enum": [*Code]}, "message": {"type": "string"}},
    "required": ["error", "message"],
}


def openapi_document(app: FastAPI) -> dict[str, Any]:
    document = get_openapi(title="Scrubjay", version=__version__, routes=app.routes)
    models: list[tuple[Any, JsonSchemaMode]] = [
        (operation.arguments, "validation") for operation in OPERATIONS
    ]
    models += [(operation.reply, "serialization") for operation in OPERATIONS]
    references, definitions = models_json_schema(models, ref_template="#/components/schemas/{model}")
    refused = {"description": "Refused", **_json({"$ref": "#/components/schemas/Refusal"})}
    # FastAPI describes its own 422, which we answer with a refusal like any other.
    for route in (route for methods in document["paths"].values() for route in methods.values()):
        route["responses"] = {"200": route["responses"]["200"], "default": refused}
    for name in ("HTTPValidationError", "ValidationError"):
        del document["components"]["schemas"][name]
    for operation in OPERATIONS:
        document["paths"][f"/api/v1/{operation.name}"] = {
            "post": {
                "operationId": operation.name,
                "description": operation.description,
                "requestBody": _json(references[operation.arguments, "validation"]),
                "responses": {
                    "200": {"description": "Done", **_json(references[operation.reply, "serialization"])},
                    "default": refused,
                },
            }
        }
    document["components"]["schemas"] |= {**definitions["$defs"], "Refusal": _REFUSAL}
    document["components"]["securitySchemes"] = {"key": {"type": "http", "scheme": "bearer"}}
    return document | {"security": [{"key": []}]}


def _json(schema: dict[str, Any]) -> dict[str, Any]:
    return {"content": {"application/json": {"schema": schema}}}
