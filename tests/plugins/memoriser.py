"""A user's program, which knows nothing of nerblend: it finds the names that it was shown."""

import json
import re
import sys
from pathlib import Path


def records(path):
    return [json.loads(line) for line in Path(path).read_text().splitlines()]


def train(training, model):
    names = {
        record["text"][span["start"] : span["end"]]: span["label"]
        for record in records(training)
        for span in record["spans"]
    }
    Path(model, "lists").mkdir()
    Path(model, "lists/names.json").write_text(json.dumps(names))


def tag(model, given, output):
    names = json.loads(Path(model, "lists/names.json").read_text())
    with Path(output).open("w") as file:
        for record in records(given):
            assert not record["spans"]
            record["spans"] = [
                {"start": match.start(), "end": match.end(), "label": label}
                for name, label in names.items()
                for match in re.finditer(re.escape(name), record["text"])
            ]
            print(json.dumps(record), file=file)


if __name__ == "__main__":
    {"train": train, "tag": tag}[sys.argv[1]](*sys.argv[2:])
