//! Candidate matching: the graphs that hold all of some words.

use itertools::Itertools;
use rayon::prelude::*;
use serde::Serialize;
use smallvec::SmallVec;

use super::words::{HYPHENS, Reading, Resolver};
use crate::graph::{GraphId, Token, WordId};
use crate::{Index, Kind, Progress, Result, Silent};

/// How to match words.
#[derive(Clone, Copy, Debug, Default, clap::Args)]
pub struct FindOptions {
    /// The graphs to look in [default: the first kind that the index holds]
    #[arg(long, ignore_case = true)]
    pub kind: Option<Kind>,
    /// Take words as lemmas, rather than as spellings of their commonest lemma
    #[arg(long)]
    pub exact: bool,
}

/// A graph in a listing.
#[derive(Clone, Debug, Serialize)]
pub struct Found<'a> {
    /// A sentence's `sent_id`, an eventuality's key (ASER's `_id`), or a pair's two keys.
    pub id: String,
    /// Its kind.
    pub kind: Kind,
    /// Its lemmas.
    pub words: Vec<&'a str>,
    /// 1 for a sentence, an eventuality's frequency, or the sum of a pair's weights.
    pub frequency: f64,
    /// Its words as written.
    pub text: String,
}

/// Words resolved against an index.
///
/// ```no_run
/// use aserdex::query::find::{FindOptions, WordQuery};
///
/// let index = aserdex::Index::open("corpus.idx")?;
/// let query = WordQuery::new(&index, "dogs bark", FindOptions::default(), &aserdex::Silent)?;
/// println!("{} graphs", query.count()?);
/// for found in query.found()?.take(3) {
///     println!("{}", found?.text);
/// }
/// # Ok::<(), aserdex::Error>(())
/// ```
pub struct WordQuery<'a> {
    index: &'a Index,
    kind: Kind,
    /// The words that have one reading, of one token.
    plain: SmallVec<[WordId; 8]>,
    /// The readings of each other word; an unknown word has none.
    varied: Vec<SmallVec<[Reading; 2]>>,
}

impl<'a> WordQuery<'a> {
    /// Resolves the words of `text`. `notes` hears of those that are unknown or read as another.
    pub fn new(index: &'a Index, text: &str, options: FindOptions, notes: &dyn Progress) -> Result<Self> {
        let resolver = Resolver::new(index, options.exact);
        let mut query = Self {
            index,
            kind: options.kind.unwrap_or(index.default_kind()),
            plain: SmallVec::new(),
            varied: Vec::new(),
        };
        for typed in text.split_whitespace() {
            let readings = if notes.hears_notes() {
                resolver.explained_readings(typed, notes)?
            } else {
                resolver.readings(typed)?
            };
            match &readings[..] {
                [reading] if reading.len() == 1 => query.plain.push(reading[0]),
                _ => query.varied.push(readings),
            }
        }
        query.plain.sort_unstable();
        query.plain.dedup();
        Ok(query)
    }

    /// The kind of graph that it looks in.
    pub fn kind(&self) -> Kind {
        self.kind
    }

    /// Whether it has a word that the index lacks, and so matches nothing.
    pub fn has_unknown_word(&self) -> bool {
        self.varied.iter().any(SmallVec::is_empty)
    }

    /// How many graphs hold all the words.
    pub fn count(&self) -> Result<u64> {
        if self.varied.is_empty() {
            self.index.count_with_words(self.kind, &self.plain)
        } else {
            Ok(self.graphs()?.len() as u64)
        }
    }

    /// The graphs that hold all the words, in corpus order.
    pub fn graphs(&self) -> Result<Vec<GraphId>> {
        let Some(narrowest) = self.varied.iter().min_by_key(|readings| readings.len()) else {
            return self.index.with_words(self.kind, &self.plain);
        };
        let lists = narrowest
            .iter()
            .map(|reading| self.index.with_words(self.kind, &[&self.plain[..], reading].concat()));
        let (mut graphs, mut buffer) = (Vec::new(), Vec::new());
        for id in lists.collect::<Result<Vec<_>>>()?.into_iter().kmerge().dedup() {
            let words = self.words_of(self.index.structure(self.kind, id, &mut buffer)?.tokens())?;
            if self
                .varied
                .iter()
                .all(|readings| readings.iter().any(|reading| runs(&words, reading).next().is_some()))
            {
                graphs.push(id);
            }
        }
        Ok(graphs)
    }

    /// Those graphs as records.
    pub fn found(&self) -> Result<impl Iterator<Item = Result<Found<'a>>> + use<'a>> {
        let (index, kind) = (self.index, self.kind);
        Ok(self.graphs()?.into_iter().map(move |id| Found::new(index, kind, id)))
    }

    /// Where the words are in a graph.
    pub fn positions(&self, id: GraphId) -> Result<Vec<usize>> {
        let words = self.words_of(self.index.structure(self.kind, id, &mut Vec::new())?.tokens())?;
        let readings = self.plain.chunks(1).chain(self.varied.iter().flatten().map(|reading| &reading[..]));
        Ok(readings
            .flat_map(|reading| runs(&words, reading).flatten().map(|&(at, _)| at))
            .sorted()
            .dedup()
            .collect())
    }

    /// A graph's words with their positions, less the hyphens that some tokenisers leave inside a compound.
    fn words_of(&self, tokens: &[Token]) -> Result<Vec<(usize, WordId)>> {
        let mut words = Vec::with_capacity(tokens.len());
        for (at, token) in tokens.iter().enumerate() {
            let word = self.index.word_of(*token)?;
            if self.index.word_text(word)?.strip_prefix(HYPHENS) != Some("") {
                words.push((at, word));
            }
        }
        Ok(words)
    }
}

/// The places where a graph has the words of a reading in a row.
fn runs<'w>(
    words: &'w [(usize, WordId)],
    reading: &'w [WordId],
) -> impl Iterator<Item = &'w [(usize, WordId)]> {
    words.windows(reading.len()).filter(move |run| run.iter().map(|(_, word)| word).eq(reading))
}

impl<'a> Found<'a> {
    /// The record of a graph.
    pub fn new(index: &'a Index, kind: Kind, id: GraphId) -> Result<Self> {
        Ok(Self {
            id: index.graph_name(kind, id)?,
            kind,
            words: index.words_of(index.structure(kind, id, &mut Vec::new())?.tokens())?,
            frequency: index.frequency(kind, id)?,
            text: index.text(kind, id)?,
        })
    }
}

/// Resolves many queries on all threads. `notes` hears once of those that have an unknown word.
pub fn resolve_all<'a>(
    index: &'a Index,
    texts: &[impl AsRef<str> + Sync],
    options: FindOptions,
    notes: &dyn Progress,
) -> Result<Vec<WordQuery<'a>>> {
    let queries: Vec<_> = texts
        .par_iter()
        .map(|text| WordQuery::new(index, text.as_ref(), options, &Silent))
        .collect::<Result<_>>()?;
    if let Some(first) = queries.iter().position(WordQuery::has_unknown_word) {
        let unknown = queries.iter().filter(|query| query.has_unknown_word()).count();
        notes.note(&format!(
            "{unknown} of {} queries match nothing because of an unknown word; the first is number {}",
            queries.len(),
            first + 1
        ));
        WordQuery::new(index, texts[first].as_ref(), options, notes)?;
    }
    Ok(queries)
}

/// Counts the graphs of many queries on all threads.
pub fn count_all(queries: &[WordQuery<'_>]) -> Result<Vec<u64>> {
    queries.par_iter().map(WordQuery::count).collect()
}
