import json

import typer

from nerblend.launch.config import Config


def command() -> None:
    """Print the JSON Schema of a whole config, with its defaults."""
    typer.echo(json.dumps(Config.model_json_schema(), indent=1))
