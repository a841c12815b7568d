"""Tools from an HTTP API's OpenAPI document."""
