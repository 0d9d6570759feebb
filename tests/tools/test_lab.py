"""What `make lab` and Binder ask of JupyterLab is still a setting of the pinned release."""

import json
import sys
from pathlib import Path

import jsonschema
import pytest

SETTINGS = Path(__file__).parents[2] / "binder/jupyter/labconfig/default_setting_overrides.json"


@pytest.mark.parametrize(("plugin", "values"), json.loads(SETTINGS.read_bytes()).items())
def test_each_setting_fits_its_schema(plugin, values):
    path = Path(sys.prefix, "share/jupyter/lab/schemas", plugin.replace(":", "/") + ".json")
    schema = json.loads(path.read_bytes())
    assert values.keys() <= schema["properties"].keys()
    jsonschema.validate(values, schema)
