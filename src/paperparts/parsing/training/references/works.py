"""Works to cite, put together from the names, titles and journals of real references."""

import re
import string
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from random import Random
from xml.etree.ElementTree import Element

from paperparts.core.record import Name
from paperparts.formats.jats.references import reference_of
from paperparts.formats.jats.text import plain_text
from paperparts.parsing.training.references.grammar import TextRules

# BibTeX's types where it has one, with their shares.
_KINDS = {
    "article": 54, "inproceedings": 19, "incollection": 5, "book": 6, "phdthesis": 1.5, "techreport": 2,
    "preprint": 6, "misc": 6.5,
}  # fmt: skip
_AUTHORS = {1: 20, 2: 22, 3: 26, 4: 11, 5: 8, 6: 9, 8: 3, 14: 1}
_COMPUTING = 0.2  # the share of articles with a title and journal from computing or physics
_FULL_NAMES = 0.45
_LONGEST_FIELD = 300  # characters

# The archive is mostly life sciences, so the words of other fields are made up here.
_MADE_UP = TextRules(
    TERM="<"
    + "learning|networks|inference|models|optimization|graphs|translation|retrieval|segmentation|algorithms|bounds|"
    "recognition|systems|programs|queries|kernels|attention|representations|embeddings|transformers|regression|"
    "classification|planning|control|robots|languages|parsing|compilers|databases|protocols|codes|games|equations|"
    "manifolds|groups|operators|matrices|processes|fields|strings|lattices|galaxies|detection|search|sampling|data|"
    "images|vision|theory|analysis|descent|memory|verification|privacy|agents|benchmarks|generation|estimation>",
    QUALITY="<"
    + "deep|neural|Bayesian|stochastic|convex|sparse|adversarial|efficient|scalable|robust|distributed|parallel|"
    "quantum|linear|random|semantic|visual|statistical|variational|generative|convolutional|recurrent|optimal|fast|"
    "unsupervised|self-supervised|end-to-end|large-scale|real-time|3D|few-shot|multi-task|Gaussian|Markov|online|"
    "reinforcement|machine|natural language|gradient|algebraic|finite|secure|probabilistic|Monte Carlo|pre-trained>",
    PHRASE="<{QUALITY} |{QUALITY} |{QUALITY} {QUALITY} |>{TERM}",
    TITLE="<{NAME}: <A |An ||>{OPENING}|{OPENING}|{OPENING}|{OPENING}>{PHRASE}"
    "<| {LINK} {PHRASE}| {LINK} {PHRASE}| {LINK} {PHRASE} {LINK} {PHRASE}| is all you need>"
    "<||||||||: a survey|, {TERM}, and {TERM}|?|. <I|II|Part 1>| <v|>{SMALL}.{two}<|.{SMALL}>>",
    NAME="<{ACRONYM}|{family}|{family}|{subject}|{family}<net|Net|GAN|-{SMALL}|++|2vec>|{letters}-{family}|{family}-{TERM}>",
    OPENING="<|||||||||||on |on the |towards |a survey of |an introduction to |understanding |in defense of >",
    LINK="<for|with|of|in|via|and|by|from|using|on|for the|of the>",
    SMALL="<1|2|3|4>",
    ACRONYM="<ICML|NeurIPS|NIPS|ICLR|CVPR|ICCV|ECCV|ACL|EMNLP|NAACL-HLT|COLING|AAAI|IJCAI|KDD|SIGIR|WWW|UAI|AISTATS|"
    "COLT|STOC|FOCS|SODA|ICRA|IROS|MICCAI|ISBI|ICASSP|Interspeech|CHI|PLDI|POPL|OSDI|ISCA|SIGMOD|VLDB|{letters}>",
    TOPIC="<Machine Learning|Computer Vision|Computer Vision and Pattern Recognition|Artificial Intelligence|"
    "Learning Representations|Computational Linguistics|Empirical Methods in Natural Language Processing|"
    "Knowledge Discovery and Data Mining|Robotics and Automation|Acoustics, Speech and Signal Processing|"
    "Medical Image Computing and Computer-Assisted Intervention|Theory of Computing|Information Theory|"
    "Artificial Intelligence and Statistics|Uncertainty in Artificial Intelligence|Software Engineering|"
    "Pattern Analysis and Machine Intelligence|Image Processing|Automatic Control|{subject}|{subject}|{subject}|"
    "{subject}|{subject} and {subject}|{subject}, {subject}, and {subject}|{subject}: {subject}>",
    EDITION="<|||{year} |{ordinal} |{ordinal} |<First|Second|Fifth|Twenty-Third|Thirty-First> >",
    SOCIETY="<||||IEEE |ACM |IEEE/CVF |AAAI |ACM SIGKDD |IEEE/RSJ |USENIX |{letters} >",
    MEETING="{EDITION}{SOCIETY}<International |International |Annual |European |Joint ||>"
    "<Conference|Conference|Conference|Workshop|Symposium|Congress> on {TOPIC}",
    PROCEEDINGS="<Proceedings of the {MEETING}{SHORT}|Proceedings of the {MEETING}{SHORT}|{MEETING}{SHORT}|"
    "{MEETING}{SHORT}|{ACRONYM}|{ACRONYM}<|| {year}|’{two}| Workshops| ({SMALL})>|Proc<.|. of|eedings of> {ACRONYM}|"
    "Advances in Neural Information Processing Systems<||| {two}>|{TOPIC}<| – {ACRONYM} {year}>|"
    "Proc. {EDITION}{SOCIETY}<Int. |>Conf. {abbreviation}{SHORT}|{proceedings}|"
    "Proceedings of the {ordinal} Annual Meeting of the Association for {TOPIC}<| (Volume 1: Long Papers)>|"
    "Proceedings of the {year} Conference of the North American Chapter of the Association for {TOPIC}: {subject}"
    "<|, Volume 1 (Long and Short Papers)>>",
    SHORT="<||||| ({ACRONYM})| ({ACRONYM})| ({ACRONYM}< |-|’>{two})|, {ACRONYM} {year}| ({ACRONYM} {year})>",
    JOURNAL="<IEEE Transactions on {TOPIC}|ACM Transactions on {TOPIC}<| ({letters})>|Journal of {TOPIC}<| Research>|"
    "SIAM Journal on {TOPIC}|IEEE Trans. {abbreviation}|{TOPIC}|Foundations and Trends<|®> in {TOPIC}|"
    "Phys. Rev. <A|B|D|E|Lett.>|<Nucl. Phys.|Phys. Lett.|Eur. Phys. J.|J. Phys.> <A|B|C>|"
    "<JHEP|ApJ|ApJS|MNRAS|A&A|AJ|JMLR|TPAMI|IJCV|JCAP|G3|F1000Res|3 Biotech|{letters}>|"
    "<Ann. of Math.<| (2)>|Invent. Math.|J. Amer. Math. Soc.|Comm. Math. Phys.|Math. Z.|C. R. Acad. Sci. Paris Sér. I>|"
    "Journal of the Royal Statistical Society<: |. |, >Series B<| (Methodological)>|The Annals of Statistics|"
    "Advances in Neural Information Processing Systems|Communications of the ACM>",
    SITE="<{NAME}|{NAME} {TERM}|{subject}|{letters} {subject}|{NAME}: {PHRASE}|{subject} <database|home page|toolkit>>",
    BODY="<{place} City Council|{letters}|{letters} {subject}|{subject} <Project|Consortium|Initiative|Team|Inc.|Hub>|"
    "<Ministry|Department|National Institute> of {subject}|{family}|{letters} Collaboration|{organisation}>",
    SCHOOL="<University of {place}|{place} University|{family} University|{place} Institute of Technology|"
    "Department of {subject}, University of {place}|Université de {place}|Technische Universität {place}>",
    PUBLISHER="<Springer|Springer|ACM|IEEE|PMLR|MIT Press|Association for Computational Linguistics|JMLR.org|SIAM|"
    "Curran Associates, Inc.|Morgan Kaufmann|IEEE Computer Society|AAAI Press|{publisher}|{publisher}|{publisher}>",
)


@dataclass(frozen=True)
class MadeUpWork:
    kind: str
    authors: list[Name]  # an organisation has no given name
    editors: list[Name]
    fields: dict[str, str]


def _is_plain(name: Name) -> bool:
    """Some publishers put a whole name, or an organisation, where a family name should be."""
    is_family = re.fullmatch(r"(?:\w+[ ’'‐-]){0,2}\w+", name.family) and name.family[-1].islower()
    return bool(is_family and name.given and name.given[0].isupper())


class Library:
    """Real values for each field. A tagger needs no true work, so each of them is drawn on its own."""

    def __init__(self) -> None:
        self._values: dict[str, list[str]] = defaultdict(list)
        self._numbers: list[dict[str, str]] = []
        self._names: list[Name] = []

    def add(self, article: Element) -> None:
        self._keep("given", (plain_text(each) for each in article.iterfind("front//given-names")), r"\w[a-z]")
        self._keep("organisation", (plain_text(each) for each in article.iterfind("back//collab")))
        self._keep("place", (plain_text(each) for each in article.iterfind(".//publisher-loc")))
        for reference in map(reference_of, article.iter("ref")):
            self._names += [name for name in reference.authors if _is_plain(name)][:3]
            self._keep("title" if reference.venue else "book", [reference.title])
            self._keep("publisher", [reference.publisher], r"\w[^:;]*$")
            self._keep("doi", [reference.doi])
            self._keep("url", [reference.url])
            if reference.title and reference.volume and reference.volume.isalnum():
                self._keep("journal", [reference.venue])
                numbers = {"volume": reference.volume, "issue": reference.issue, "pages": reference.pages}
                self._numbers.append({name: value for name, value in numbers.items() if value})
            elif reference.title and reference.publisher:
                self._keep("collection", [reference.venue])
            self._keep("proceedings", [reference.venue], r"Proceedings of the \d|.*(Conference|Symposium|Workshop)")

    @property
    def is_empty(self) -> bool:
        return not (self._names and self._numbers and self._values["title"])

    def work(self, random: Random) -> MadeUpWork:
        (kind,) = random.choices(list(_KINDS), list(_KINDS.values()))
        is_computing = random.random() < (0.65 if kind in ("inproceedings", "preprint") else _COMPUTING)
        year = str(random.randint(1890, 2039) if random.random() < 0.2 else random.randint(1990, 2029))
        real = self._value("book" if kind in ("book", "misc", "techreport") else "title", random)
        title = self._made_up("TITLE", year, random) if is_computing else real
        title = self._made_up("SITE", year, random) if kind == "misc" and random.random() < 0.3 else title
        fields = {"title": title[0].upper() + title[1:], "year": year} | self._source(kind, is_computing, year, random)
        is_organisation = random.random() < (
            0.5 if kind in ("misc", "techreport") else 0.15 if kind == "book" else 0.01
        )
        (count,) = random.choices(list(_AUTHORS), list(_AUTHORS.values()))
        authors = self._people(1 if kind == "phdthesis" else count, random)
        has_editors = random.random() < {"incollection": 0.8, "inproceedings": 0.12}.get(kind, 0)
        return MadeUpWork(
            kind,
            [Name(given=None, family=self._organisation(year, random))] if is_organisation else authors,
            self._people(random.randint(1, 5), random) if has_editors else [],
            fields,
        )

    def _source(self, kind: str, is_computing: bool, year: str, random: Random) -> dict[str, str]:
        def sometimes(share: float, **fields: str) -> dict[str, str]:
            return fields if random.random() < share else {}

        def made_up(name: str) -> str:
            return self._made_up(name, year, random)

        first = int(10 ** random.uniform(0, 4.2))
        pages = f"{first}-{first + random.randint(1, 30)}"
        place, doi, url = (self._value(name, random) for name in ("place", "doi", "url"))
        publisher = made_up("PUBLISHER") if is_computing else self._value("publisher", random)
        published = {"publisher": publisher} | sometimes(0.65, place=place)
        arxiv = f"{random.randint(7, 29):02}{random.randint(1, 12):02}.{random.randrange(10**5):05}"
        match kind:
            case "article":
                numbers = sometimes(0.4, issue=str(random.randint(1, 12))) | random.choice(self._numbers)
                if random.random() < 0.015:
                    numbers["volume"] = f"{first % 400}–{first % 400 + 1}"
                numbers = {"pages": pages} if random.random() < 0.02 else numbers
                venue = made_up("JOURNAL") if is_computing else self._value("journal", random)
                return {"venue": venue} | sometimes(0.94, **numbers) | sometimes(0.3, doi=doi)
            case "inproceedings":
                fields = {"venue": made_up("PROCEEDINGS")} | sometimes(0.65, pages=pages) | sometimes(0.1, doi=doi)
                fields |= sometimes(0.15, volume=str(random.randint(1, 140))) | sometimes(0.08, url=url)
                return fields | sometimes(0.35, publisher=publisher) | sometimes(0.25, place=place)
            case "incollection":
                return {"venue": self._value("collection", random)} | published | sometimes(0.85, pages=pages)
            case "book":
                return published | sometimes(0.1, volume=str(random.randint(1, 300)))
            case "phdthesis" | "techreport":
                return published | {"publisher": made_up("SCHOOL")} | sometimes(0.2, url=url)
            case "preprint":
                return {"arxiv": arxiv} | sometimes(0.15, url=f"https://arxiv.org/abs/{arxiv}")
        return sometimes(0.85, url=url)

    def _organisation(self, year: str, random: Random) -> str:
        return self._made_up("BODY", year, random) if random.random() < 0.35 else self._value("organisation", random)

    def _people(self, count: int, random: Random) -> list[Name]:
        people = random.choices(self._names, k=count)
        if random.random() < _FULL_NAMES and self._values["given"]:
            return [Name(given=self._given_name(random), family=person.family) for person in people]
        return people

    def _given_name(self, random: Random) -> str:
        """Family names, of which there are many more, stand in for the given names of other countries."""
        name = self._value("given", random) if random.random() < 0.7 else random.choice(self._names).family
        name, letter = name[0].upper() + name[1:], random.choice(string.ascii_uppercase)
        return random.choices((name, f"{name} {letter}", f"{name} {letter}.", f"{letter}. {name}"), (80, 9, 9, 2))[0]

    def _made_up(self, name: str, year: str, random: Random) -> str:
        number = random.randint(1, 60)
        words = re.findall(r"\b[A-Za-z]{5,}", self._value("title", random)) or ["data"]
        values = {
            "year": year,
            "two": f"{random.randrange(40):02}",
            "ordinal": f"{number}{({1: 'st', 2: 'nd', 3: 'rd'}).get(number % 10, 'th')}",
            "letters": "".join(random.choices("ABCCDEFGHIILMNPRSSTVW", k=random.randint(3, 6))),
            "subject": " ".join(random.choices(words, k=random.randint(1, 3))).title(),
            "abbreviation": " ".join(f"{word[: random.randint(3, 6)].title()}." for word in words[:3]),
            "family": random.choice(self._names).family,
            "place": self._value("place", random).partition(",")[0],
            **{field: self._value(field, random) for field in ("publisher", "proceedings", "organisation")},
        }
        return "".join(text for text, _ in _MADE_UP.expand(name, values, random))

    def _value(self, name: str, random: Random) -> str:
        return random.choice(self._values[name] or self._values["title"])

    def _keep(self, name: str, values: Iterable[str | None], start: str = r"\w") -> None:
        self._values[name] += [each for each in values if each and len(each) < _LONGEST_FIELD and re.match(start, each)]
