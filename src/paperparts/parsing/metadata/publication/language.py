"""The language of a paper's running text, by its script or by its commonest words."""

import re
from collections import Counter

from paperparts.core.document import Block

_SAMPLES, _SAMPLE_LENGTH = 12, 200  # paragraphs from all over the paper, and characters of each
_FEWEST_WORDS, _LEAST_SHARE = 5, 0.08  # of the sample's words, those that are in the language's list
_LEAD = 1.2  # over the next language
# Scripts that one language has nearly to itself, with the least share of the characters. Japanese has Han too.
_SCRIPTS = (
    ("ja", "[\u3041-\u30ff]", 0.1),
    ("ko", "[\uac00-\ud7a3]", 0.2),
    ("zh", "[\u4e00-\u9fff]", 0.25),
    ("el", "[\u0386-\u03ce]", 0.4),
    ("he", "[\u05d0-\u05ea]", 0.3),
    ("th", "[\u0e01-\u0e5b]", 0.3),
)
_COMMONEST_WORDS = {
    "en": "the of and to in is that for with are was were we this by from which be as on",
    "de": "der die und das in ist von den mit zu für auf eine wird werden sich nicht des im dem",
    "fr": "de la le les et des est une en du dans pour que qui sur par au sont un à",
    "es": "de la el en y los las que del se por con una para es un al como su más",
    "pt": "de a o e que do da em os dos das para com uma não no na um por são",
    "it": "di e il la che in per del della è un una con le dei si non sono nel gli",
    "ca": "de la i el que en les els per amb una del és un dels es als aquest més com",
    "nl": "de het een van en in is dat op te voor met zijn wordt niet aan worden bij ook deze",
    "sv": "och att i som av en är för på det med till den har inte ett de om kan från",
    "da": "og i at af en er til det som på for med den der de ikke et har kan blev",
    "no": "og i å av en er til det som på for med den at de ikke et har kan ble",
    "fi": "ja on että ei ovat myös tai oli kuin se sekä mutta jotka joka mukaan kun voidaan tämä eli sen",
    "pl": "w i z na się do że jest nie oraz przez od dla są jak po które być może tym",
    "cs": "a v se na je že z pro k jsou ve jako do které byl při nebo byla také který",
    "hu": "a az és hogy nem is egy volt meg vagy mint csak szerint között ez már valamint amely kell során",
    "ro": "de și şi în a la cu care din este pe pentru un o sunt mai se au că prin",
    "tr": "ve bir bu ile için olarak da de olan daha en göre ise gibi çok olduğu veya ancak kadar arasında",
    "id": "yang dan di dengan dalam untuk pada dari ini adalah tidak dapat oleh akan atau sebagai itu juga ke bahwa",
    "vi": "của và các là có trong được cho với những không một này để đến từ về người khi đã",
    "ru": "и в на с не что по для из к как от при это является также или были его которые",
    "uk": "і в на з та що не для до у за як від при це є також або були які",
    "bg": "и на в за се от с да е са че по като при това които или не към който",
    "ar": "في من على إلى أن التي عن مع هذه هذا الذي بين كما حيث خلال ذلك لا أو ما قد",
    "fa": "و در به از که این را با است برای آن های می شده بر یک بود نیز شد تا",
}
_WORD = re.compile(r"\w+")


def language_of(blocks: list[Block]) -> str | None:
    """Its ISO 639-1 code."""
    paragraphs = [block.text for block in blocks if block.role in ("paragraph", "abstract")]
    prose = [text for text in paragraphs if len(text) >= _SAMPLE_LENGTH] or paragraphs
    sample = " ".join(text[:_SAMPLE_LENGTH] for text in prose[:: 1 + len(prose) // _SAMPLES])
    if len(sample.encode(errors="replace")) > 1.2 * len(sample):  # much of it is not ASCII
        for language, script, share in _SCRIPTS:
            if len(re.findall(script, sample)) > share * len(sample):
                return language
    words = Counter(_WORD.findall(sample.lower()))
    found = Counter({name: sum(words.get(word, 0) for word in own.split()) for name, own in _COMMONEST_WORDS.items()})
    (language, count), (_, runner_up) = found.most_common(2)
    return language if count >= max(_FEWEST_WORDS, _LEAST_SHARE * words.total(), _LEAD * runner_up) else None
