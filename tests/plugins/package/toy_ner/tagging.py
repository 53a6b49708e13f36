from nerblend.taggers.text import TextSettings, TextTagger

from .matching import places


class RegexSettings(TextSettings):
    pattern: str
    label: str = "protein"


class Regex(TextTagger):
    settings: RegexSettings

    def find(self, documents):
        pattern, label = self.settings.pattern, self.settings.label
        return [[(*place, label) for place in places(pattern, d.text)] for d in documents]
