# What the rules need to know of taggers that bring their own programs, models and resources.

import math

OUTSIDE = CONFIG.outside_taggers()
OUTSIDE_MINUTES = 240  # asked of a cluster for a tagger that does not say
SPARE_MINUTES = 10  # so that a program meets its own time limit before the cluster's


def learns(wildcards):
    return wildcards.tagger not in OUTSIDE or OUTSIDE[wildcards.tagger].learns


def own_files(wildcards):
    """A tagger's scripts, folders or dictionary, so that a change to one reruns it."""
    paths = OUTSIDE[wildcards.tagger].files() if wildcards.tagger in OUTSIDE else []
    if (settings := CONFIG.taggers[wildcards.tagger])["kind"] == "dictionary":
        paths = filter(None, [settings.get("dictionary")])
    paths = list(map(str, paths))
    return paths + companions(paths)


def own_settings(names):
    """The settings that a model file may not hold, for `nerblend tag --taggers`."""
    return json.dumps({name: CONFIG.taggers[name] for name in names if name in OUTSIDE})


def own_threads(wildcards):
    return OUTSIDE[wildcards.tagger].settings.threads or 1


def own_needs(trains):
    def of(wildcards):
        return OUTSIDE[wildcards.tagger].settings

    return {
        "mem_mb": lambda w, attempt: attempt * of(w).mem_mb,
        "runtime": lambda w: math.ceil(of(w).minutes or OUTSIDE_MINUTES) + SPARE_MINUTES,
        "gpu": lambda w: of(w).gpus if learns(w) or not trains else 0,
    }
