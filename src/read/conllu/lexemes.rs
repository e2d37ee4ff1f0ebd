//! From the columns FORM to FEATS to a lexeme.

use foldhash::HashMap;

use crate::graph::{LabelId, LexemeId, Lexicon};
use crate::read::chunks::lines;
use crate::read::missing::{Filled, Filler, is_english};
use crate::read::report::Report;

pub(super) struct Lexemes<'a> {
    text: &'a [u8],
    /// By the five columns as they stand in the text, so that a token costs one lookup.
    known: HashMap<&'a [u8], Filled>,
    filler: Filler,
}

fn form_and_xpos(line: &[u8]) -> Option<(&[u8], &[u8])> {
    let mut columns = line.split(|&byte| byte == b'\t');
    columns.nth(1).zip(columns.nth(2))
}

impl<'a> Lexemes<'a> {
    pub fn new(text: &'a [u8]) -> Self {
        let known = HashMap::with_capacity_and_hasher(text.len() / 256, Default::default());
        Self { text, known, filler: Filler::default() }
    }

    #[inline]
    pub fn id(&mut self, lexicon: &mut Lexicon, columns: &'a [u8], label: LabelId) -> LexemeId {
        let filled = *self.known.entry(columns).or_insert_with(|| {
            let mut columns = str::from_utf8(columns).unwrap_or_default().split('\t');
            let english = || is_english(lines(self.text).filter_map(form_and_xpos));
            self.filler.intern(lexicon, [(); 5].map(|()| columns.next().unwrap_or("")), english)
        });
        self.filler.occurrence(lexicon, filled, label)
    }

    pub fn report(&self, report: &mut Report) {
        self.filler.report(report);
    }
}
