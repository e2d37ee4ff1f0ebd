//! Fills in the lemma and the part of speech where a file has none.

use super::lemma::lemmatise;
use super::penn;
use super::report::Report;
use crate::graph::{LabelId, Lexeme, LexemeId, Lexicon, Upos};

/// Words that are common in English and no common words in its neighbours.
const ENGLISH: [&str; 16] = [
    "the", "and", "that", "with", "this", "you", "it", "are", "have", "not", "they", "what", "from", "were",
    "she", "been",
];

/// Whether words with these forms and XPOS tags are English. A few plain words get the benefit of the doubt.
pub(super) fn is_english<'a>(words: impl Iterator<Item = (&'a [u8], &'a [u8])>) -> bool {
    let (mut count, mut common, mut tagged, mut penn_tagged, mut ascii) = (0, 0, 0, 0, true);
    for (form, xpos) in words.take(5000) {
        count += 1;
        common += usize::from(ENGLISH.iter().any(|word| word.as_bytes().eq_ignore_ascii_case(form)));
        tagged += usize::from(!matches!(xpos, b"" | b"_"));
        penn_tagged += usize::from(str::from_utf8(xpos).ok().and_then(penn::upos).is_some());
        ascii &= form.is_ascii();
    }
    common * 40 >= count || ascii && count < 60 && penn_tagged * 10 >= tagged * 9
}

/// A lexeme in a lexicon, and what had to be guessed of it.
#[derive(Clone, Copy)]
pub(super) struct Filled {
    pub id: LexemeId,
    lemma: bool,
    upos: bool,
}

#[derive(Default)]
pub(super) struct Filler {
    english: Option<bool>,
    words: u64,
    without_lemma: u64,
}

impl Filler {
    /// Interns a word's FORM, LEMMA, UPOS, XPOS and FEATS. `english` is asked once, if a lemma is missing.
    pub fn intern(
        &mut self,
        lexicon: &mut Lexicon,
        columns: [&str; 5],
        english: impl FnOnce() -> bool,
    ) -> Filled {
        let form = if columns[0].is_empty() { "_" } else { columns[0] };
        let [_, lemma, upos, xpos, feats] = columns.map(|column| if column == "_" { "" } else { column });
        let given = match upos {
            "" => None,
            "CONJ" => Some(Upos::Cconj),
            _ => Upos::parse(upos).or(penn::upos(xpos)).or(penn::upos(upos)).or(Some(Upos::X)),
        };
        let upos = given.or_else(|| penn::upos(xpos)).unwrap_or_default();
        // spaCy 2 gives every pronoun one lemma.
        let no_lemma = matches!(lemma, "" | "-PRON-") && form != "_";
        let made =
            (no_lemma && *self.english.get_or_insert_with(english)).then(|| lemmatise(form, upos, xpos));
        let lemma = made.as_deref().unwrap_or(if no_lemma || lemma.is_empty() { form } else { lemma });
        let id = lexicon.intern(Lexeme { form, lemma, upos, xpos, feats });
        Filled { id, lemma: no_lemma, upos: given.is_none() && upos != Upos::Missing }
    }

    /// The lexeme of one occurrence, whose label can correct a guessed part of speech.
    #[inline]
    pub fn occurrence(&mut self, lexicon: &mut Lexicon, filled: Filled, label: LabelId) -> LexemeId {
        self.words += 1;
        self.without_lemma += u64::from(filled.lemma);
        if !filled.upos {
            return filled.id;
        }
        let lexeme = lexicon.lexeme(filled.id);
        let upos = penn::in_context(lexeme.upos, lexeme.xpos, lexeme.form, lexicon.labels.text(label));
        if upos == lexeme.upos {
            return filled.id;
        }
        let [form, lemma, xpos, feats] =
            [lexeme.form, lexeme.lemma, lexeme.xpos, lexeme.feats].map(str::to_owned);
        lexicon.intern(Lexeme { form: &form, lemma: &lemma, upos, xpos: &xpos, feats: &feats })
    }

    pub fn report(&self, report: &mut Report) {
        // Treebanks leave the lemma out of a few words on purpose, such as the second half of a split one.
        if self.without_lemma * 100 > self.words {
            let what = match self.english {
                Some(true) => "words without a lemma, lemmatised as English",
                _ => "words without a lemma that are not English, indexed by their form",
            };
            report.count(what, self.without_lemma);
        }
    }
}
