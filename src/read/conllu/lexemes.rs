//! From the columns FORM to FEATS to a lexeme, with what they leave out filled in.

use foldhash::HashMap;

use crate::graph::{Lexeme, LexemeId, Lexicon, Upos};

pub(super) struct Lexemes<'a> {
    /// By the five columns as they stand in the text, so that a token costs one lookup.
    known: HashMap<&'a [u8], LexemeId>,
}

impl<'a> Lexemes<'a> {
    pub fn new(text: &'a [u8]) -> Self {
        Self { known: HashMap::with_capacity_and_hasher(text.len() / 256, Default::default()) }
    }

    #[inline]
    pub fn id(&mut self, lexicon: &mut Lexicon, columns: &'a [u8]) -> LexemeId {
        *self.known.entry(columns).or_insert_with(|| {
            let columns = String::from_utf8_lossy(columns);
            let mut fields = columns.split('\t');
            let form = fields.next().unwrap_or("_");
            let [lemma, upos, xpos, feats] =
                [(); 4].map(|()| fields.next().filter(|&field| field != "_").unwrap_or(""));
            let lemma = if lemma.is_empty() { form } else { lemma };
            lexicon.intern(Lexeme { form, lemma, upos: Upos::parse(upos).unwrap_or_default(), xpos, feats })
        })
    }
}
