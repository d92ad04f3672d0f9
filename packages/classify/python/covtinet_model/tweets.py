"""The `tweet` and `tweet-strict` presets, and BERT-BiLSTM's lexicon counts."""

import re
from html.entities import html5

ENTITY = re.compile("&(?:#([0-9]+)|#[xX]([0-9a-fA-F]+)|([a-zA-Z0-9]+));")


def decode_entity(entity):
    decimal, hexadecimal, name = entity.groups()
    if name:
        return html5.get(f"{name};", entity[0])
    # Nine digits are past the last code point already.
    point = int((decimal or hexadecimal).lstrip("0")[:9] or "0", 10 if decimal else 16)
    if point == 0 or point > 0x10FFFF or 0xD800 <= point <= 0xDFFF:
        return "\ufffd"
    # HTML reads these as windows-1252.
    return 0x80 <= point <= 0x9F and bytes([point]).decode("cp1252", "ignore") or chr(point)


def decode_entities(text):
    return ENTITY.sub(decode_entity, text)


class Tweets:
    def __init__(self, rules, link="URL"):
        self.rules = rules
        self.patterns = {name: re.compile(pattern) for name, pattern in rules["patterns"].items()}
        self._link = link
        self._stop_words = set(rules["stopWords"])

    def masked(self, text):
        """Entities decoded, links and mentions masked, emoji named."""
        linked = self.patterns["link"].sub(lambda _: self._link, decode_entities(text))
        named = self.patterns["emoji"].sub(self._name_emoji, self.patterns["mention"].sub("@USER", linked))
        return self.patterns["space"].sub(" ", named).strip(" ")

    def strict(self, text):
        return " ".join(
            word for word in self.plain_words(decode_entities(text)) if word not in self._stop_words
        )

    def plain_words(self, text):
        """In lower case, without links and mentions, and with "n't" spelt out."""
        plain = (
            self.patterns["mention"].sub(" ", self.patterns["link"].sub(" ", text)).lower().replace("’", "'")
        )
        plain = self.patterns["negated"].sub(self._spell_out, self.patterns["stressed"].sub(r"\1\1", plain))
        return self.patterns["word"].findall(plain)

    def plain_emoji(self, emoji):
        return self.patterns["emojiVariant"].sub("", emoji)

    def _spell_out(self, negated):
        verb = next(filter(None, negated.groups()))
        return f"{self.rules['shortened'].get(verb, verb)} not"

    def _name_emoji(self, emoji):
        names = self.rules["emojiNames"]
        plain = self.plain_emoji(emoji[0])
        parts = [plain] if plain in names else plain.split("\u200d")
        return "".join(f" :{names[part]}: " if part in names else f" {part} " for part in parts)


class Lexicon:
    def __init__(self, folder):
        self._tweets = Tweets(folder.json("text-rules.json")["tweets"])
        self._lists = self._tweets.rules["lexicon"]

    def count(self, tweet):
        counts = dict.fromkeys(self._lists["features"], 0)
        for kind, score in self._scores(decode_entities(tweet)):
            if score or kind == "Emoticons":
                counts[("positive" if score > 0 else "negative" if score < 0 else "neutral") + kind] += 1
        return list(counts.values())

    def _scores(self, text):
        patterns, plain_words = self._tweets.patterns, self._tweets.plain_words
        slang, polarity, emoticons = (self._lists[name] for name in ("slang", "words", "emoticons"))
        for tag in patterns["hashtag"].findall(text):
            words = plain_words(patterns["camelCase"].sub(" ", tag))
            yield "Hashtags", sum(slang.get(word, polarity.get(word, 0)) for word in words)
        untagged = patterns["hashtag"].sub(" ", text)
        with_digits = [word for word in patterns["withDigit"].findall(untagged.lower()) if word in slang]
        for word in plain_words(untagged) + with_digits:
            yield ("Slang", slang[word]) if word in slang else ("Words", polarity.get(word, 0))
        typed = [emoticons[token] for token in patterns["space"].split(text) if token in emoticons]
        for emoji in typed + patterns["emoji"].findall(text):
            yield "Emoticons", self._lists["emoji"].get(self._tweets.plain_emoji(emoji), 0)
