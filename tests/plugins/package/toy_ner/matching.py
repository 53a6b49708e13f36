import re


def places(pattern, text):
    return [match.span() for match in re.finditer(pattern, text)]
