"""spaCy's documents as CoNLL-U, in spaCy's own labels: `build` converts those as it reads."""

from collections.abc import Iterable, Iterator
from itertools import count
from typing import TYPE_CHECKING

from ._errors import InputError

if TYPE_CHECKING:
    from spacy.tokens import Doc, Span, Token


def conllu(documents: "Iterable[Doc | tuple[Doc, object]]") -> Iterator[str]:
    """Yield the CoNLL-U of each parsed spaCy `Doc`, with document marks and sentence ids.

    Documents are numbered from 1, or named by pairs `(doc, name)` such as
    `nlp.pipe(..., as_tuples=True)` yields. Neighbours of one name are parts of one document.
    Tokens of white space are left out.
    """
    current, numbers = None, count(1)
    for number, item in enumerate(documents, 1):
        doc, name = item if isinstance(item, tuple) else (item, number)
        if not hasattr(doc, "has_annotation"):
            raise TypeError(
                f"expected a spaCy Doc, not {type(doc).__name__}. "
                "Text must be parsed first, and paths go before documents"
            )
        if len(doc) > 0 and not doc.has_annotation("DEP"):
            raise InputError(
                f"document {name}: no parse. Use a spaCy model that has a parser", str(name)
            )
        lines = []
        for sentence in doc.sents:
            rows = list(_rows(sentence))
            if not rows:
                continue
            if name != current:
                current, numbers = name, count(1)
                lines.append(f"# newdoc id = {_field(str(name))}")
            lines.append(f"# sent_id = {_field(str(name)).replace(' ', '_')}-{next(numbers)}")
            lines += [f"# text = {_field(sentence.text)}", *rows, ""]
        yield "".join(f"{line}\n" for line in lines)


def _field(text: str) -> str:
    return " ".join(text.split()) or "_"


def _governor(word: "Token") -> int | None:
    """Where the nearest ancestor is that is not white space."""
    return next((above.i for above in word.ancestors if not above.is_space), None)


def _rows(sentence: "Span") -> Iterator[str]:
    words = [token for token in sentence if not token.is_space]
    ids = {word.i: at for at, word in enumerate(words, 1)}
    heads = [0 if (above := _governor(word)) is None else ids.get(above, 0) for word in words]
    # White space may have been the root. The first word that it leaves without a head takes over.
    orphans = [word for word, head in zip(words, heads, strict=True) if not head]
    root = min(orphans, key=lambda word: (word.head.i != word.i, word.is_punct), default=None)
    for word, head in zip(words, heads, strict=True):
        label = word.dep_ or "dep"
        if word is root:
            label = "ROOT"
        elif not head and root is not None:
            head, label = ids[root.i], "punct" if word.is_punct else "dep"
        glued = not word.whitespace_ and word.i + 1 in ids
        described = map(_field, (word.text, word.lemma_, word.pos_, word.tag_, str(word.morph)))
        misc = "SpaceAfter=No" if glued else "_"
        yield "\t".join((str(ids[word.i]), *described, str(head), label, "_", misc))
