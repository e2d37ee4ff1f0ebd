//! From what a user types to the words of an index.

use smallvec::{SmallVec, smallvec};

use crate::graph::{WordId, fold};
use crate::read::lemma;
use crate::{Index, Kind, Progress, Result};

/// A typed word as one tokenisation has it: one word, or several in a row.
pub type Reading = SmallVec<[WordId; 3]>;

/// Resolves typed words against an index.
#[derive(Clone, Copy)]
pub struct Resolver<'a> {
    index: &'a Index,
    exact: bool,
}

impl<'a> Resolver<'a> {
    /// With `exact`, words are taken as lemmas.
    pub fn new(index: &'a Index, exact: bool) -> Self {
        Self { index, exact }
    }

    /// The word that one token stands for: the commonest lemma of its spelling. An index without
    /// sentences, such as ASER's, may have no inflected spellings, so there it is lemmatised as English.
    pub fn word(&self, token: &str) -> Result<Option<WordId>> {
        if self.exact {
            return self.index.word(token);
        }
        if let Some(resolved) = self.index.resolve(token)? {
            return Ok(Some(resolved.word));
        }
        if self.index.count(Kind::Sentence) > 0 {
            return Ok(None);
        }
        lemma::candidates(token).into_iter().find_map(|lemma| self.index.word(&lemma).transpose()).transpose()
    }

    /// The ways in which the corpus may have a typed word: whole, and cut at hyphens and before a
    /// possessive. None if it has neither.
    pub fn readings(&self, typed: &str) -> Result<SmallVec<[Reading; 2]>> {
        let mut readings: SmallVec<[Reading; 2]> =
            self.word(typed)?.map(|word| smallvec![word]).into_iter().collect();
        let (stem, possessive) = split_possessive(typed);
        let parts = || stem.split(HYPHENS).filter(|part| !part.is_empty());
        let mut cuts: SmallVec<[SmallVec<[&str; 3]>; 2]> = SmallVec::new();
        if possessive.is_some() {
            cuts.push(smallvec![stem]);
        }
        if parts().nth(1).is_some() {
            cuts.push(parts().collect());
        }
        for cut in cuts {
            let Some(stem) = cut.iter().map(|part| self.word(part)).collect::<Result<Option<Reading>>>()?
            else {
                continue;
            };
            let Some(marks) = possessive else {
                readings.push(stem);
                continue;
            };
            for mark in marks {
                let reading = self.word(mark)?.map(|mark| stem.iter().copied().chain([mark]).collect());
                readings.extend(reading.filter(|reading| !readings.contains(reading)));
            }
        }
        Ok(readings)
    }

    /// As [`readings`](Self::readings), and tells the user of a word that is unknown or read as another.
    pub fn explained_readings(&self, typed: &str, notes: &dyn Progress) -> Result<SmallVec<[Reading; 2]>> {
        let readings = self.readings(typed)?;
        match readings.first().map(|reading| &reading[..]) {
            None => notes.note(&unknown(self.index, typed)?),
            Some(&[word]) if self.index.word_text(word)? != fold(typed) => {
                notes.note(&format!(
                    "`{typed}` is read as its lemma `{}`. --exact takes words as they are",
                    self.index.word_text(word)?
                ));
            }
            Some(_) => {}
        }
        Ok(readings)
    }
}

/// What tokenisers cut compounds at.
pub(super) const HYPHENS: [char; 3] = ['-', '\u{2010}', '\u{2013}'];

/// A word without its possessive, and the spellings that the possessive may have.
fn split_possessive(typed: &str) -> (&str, Option<[&'static str; 2]>) {
    for marks in [["'s", "’s"], ["'S", "’S"], ["'", "’"]] {
        if let Some(stem) =
            marks.iter().find_map(|mark| typed.strip_suffix(mark)).filter(|stem| !stem.is_empty())
        {
            return (stem, Some(marks));
        }
    }
    (typed, None)
}

/// A message for a word that the index lacks, with the nearest that it has.
pub fn unknown(index: &Index, typed: &str) -> Result<String> {
    let near = nearest(index, typed, |_| Ok(true))?;
    let advice = if near.is_empty() { String::new() } else { format!(". Nearest: {}", near.join(", ")) };
    Ok(format!("`{typed}` is not in this index{advice}"))
}

/// Up to five `wanted` words within two edits of `typed`: the closest first, and then the commonest.
pub fn nearest<'a>(
    index: &'a Index,
    typed: &str,
    wanted: impl Fn(WordId) -> Result<bool>,
) -> Result<Vec<&'a str>> {
    let typed = fold(typed);
    let mut ranks = Vec::new();
    if typed.len() <= WithinTwoEdits::LONGEST {
        index.dictionary().search(WithinTwoEdits(typed.as_bytes()), |rank| ranks.push(WordId(rank)))?;
    }
    let mut near = Vec::new();
    for word in ranks {
        let text = index.word_text(word)?;
        let edits = strsim::osa_distance(text, &typed);
        if edits > 0 && edits * 2 < typed.chars().count() && wanted(word)? {
            near.push((edits, index.word_frequency(word)?, text));
        }
    }
    near.sort_by(|a, b| a.0.cmp(&b.0).then(b.1.total_cmp(&a.1)));
    Ok(near.into_iter().take(5).map(|(.., text)| text).collect())
}

/// Accepts the strings within two byte edits of a word, by bit-parallel matching. `fst`'s own
/// Levenshtein automaton takes longer to build than this takes to run.
struct WithinTwoEdits<'a>(&'a [u8]);

impl WithinTwoEdits<'_> {
    const LONGEST: usize = 60;
}

impl fst::Automaton for WithinTwoEdits<'_> {
    /// For each number of edits: a bit for each prefix of the word that the input so far can be.
    type State = [u64; 3];

    fn start(&self) -> Self::State {
        [0b1, 0b11, 0b111]
    }

    fn is_match(&self, state: &Self::State) -> bool {
        state[2] >> self.0.len() & 1 == 1
    }

    fn can_match(&self, state: &Self::State) -> bool {
        state[2] & ((2 << self.0.len()) - 1) != 0
    }

    fn accept(&self, state: &Self::State, byte: u8) -> Self::State {
        let equal = self.0.iter().rev().fold(0, |bits, &own| (bits | u64::from(own == byte)) << 1);
        let mut next = state.map(|prefixes| prefixes << 1 & equal);
        for edits in 1..3 {
            next[edits] |= state[edits - 1] | state[edits - 1] << 1 | next[edits - 1] << 1;
        }
        next
    }
}

#[cfg(test)]
mod tests {
    use fst::Automaton;
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: proptest::test_runner::RngSeed::Fixed(3), ..ProptestConfig::default() })]
        #[test]
        fn the_automaton_agrees_with_edit_distance(word in proptest::collection::vec(b'a'..b'd', 0..6), other in proptest::collection::vec(b'a'..b'd', 0..7)) {
            let automaton = WithinTwoEdits(&word);
            let end = other.iter().try_fold(automaton.start(), |state, &byte| automaton.can_match(&state).then(|| automaton.accept(&state, byte)));
            prop_assert_eq!(end.is_some_and(|state| automaton.is_match(&state)), strsim::generic_levenshtein(&word, &other) <= 2);
        }
    }
}
