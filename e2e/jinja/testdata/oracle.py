"""Expands templates with Jinja. Each line of input and of output is one case, as JSON."""

import copy
import functools
import json
import resource
import sys
import warnings

import jinja2
import yaml

# A generated template may ask for terabytes, which must be its error and nobody else's.
resource.setrlimit(resource.RLIMIT_DATA, (256 << 20, 256 << 20))
warnings.simplefilter("ignore")
load = functools.lru_cache(yaml.safe_load)

for line in sys.stdin:
    case = json.loads(line)
    environment = jinja2.Environment(
        loader=jinja2.DictLoader(case["files"]),
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    try:
        text = environment.get_template("main").render(m=copy.deepcopy(load(case["yaml"])), word="oak")
        text.encode()
        answer = {"text": text}
    except Exception as error:
        answer = {"error": f"{type(error).__name__}: {error}"}
    print(json.dumps(answer))
