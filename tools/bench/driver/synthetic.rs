//! Widens a real index into a corpus of any size with the shape of ASER 2.0 core.
//!
//! Eventualities come in couples. Both patterns are drawn from ASER's mix, and then a real pair with
//! those patterns. Each end is cut to ASER's length, and some of its content words are swapped. Every
//! row has a random stream of its own, so any row can be made without the others, on any thread.

use std::borrow::Cow;
use std::io::Write;

use aserdex::graph::{Dep, GraphId, LexemeId, Token, Upos};
use aserdex::parallel::chunks;
use aserdex::read::jsonl::{GraphRecord, TokenRecord};
use aserdex::{Index, Kind, Sense};
use foldhash::HashMap;
use itertools::Itertools;
use rand::distributions::{Distribution, WeightedIndex};
use rand::seq::SliceRandom;
use rand::{Rng, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus as Random;
use rayon::prelude::*;
use zerocopy::IntoBytes;

use crate::Result;

/// Thousands of rows of each pattern in ASER 2.0 core.
#[rustfmt::skip]
const PATTERNS: [(&str, u32); 18] = [
    ("s-v-o", 18100), ("s-v", 14338), ("s-be-o", 6337), ("s-be-a", 3734), ("spass-v", 3499),
    ("s-v-v-o", 2188), ("s-v-v", 1591), ("there-be-o", 953), ("s-v-a", 752), ("s-v-o-o", 461),
    ("spass-v-o", 330), ("s-v-o-v-o", 288), ("s-v-be-o", 184), ("s-v-be-a", 123), ("s-v-o-be-o", 22),
    ("s-v-o-be-a", 19), ("spass-v-v-o", 12), ("s-v-o-v-o-o", 8),
];
/// Thousands of its pairs with each [`Sense`], of [`ALL_PAIRS`].
const SENSES: [u32; 15] = [1790, 663, 3123, 2205, 2012, 3160, 8656, 477, 13979, 18, 66, 35, 583, 20, 49232];
const ALL_PAIRS: u32 = 52296;
/// Words in an eventuality, as ASER's rules find them in UD English-EWT.
const MEAN_LENGTH: f64 = 5.6;
/// The share of content words that give way to a running word with the same tag.
const SWAPPED: f64 = 0.25;
/// The share of nouns that give way to an invented word, so that the vocabulary grows with the corpus.
const COINED: f64 = 0.03;
const COINED_WORDS: usize = 10_000_000;

#[derive(Clone, Copy, clap::Args)]
pub struct Size {
    pub eventualities: usize,
    pub pairs: usize,
    #[arg(long, default_value_t = 1)]
    pub seed: u64,
}

/// What a random stream is for.
#[derive(Clone, Copy)]
enum Purpose {
    Couple,
    Eventuality,
    Id,
    Hub,
    Pair,
}

struct Word<'a> {
    lemma: &'a str,
    upos: Upos,
    xpos: &'a str,
    /// Its place in [`Corpus::running_words`], if it is a content word.
    class: Option<usize>,
}

pub struct Corpus<'a> {
    index: &'a Index,
    pub size: Size,
    /// By lexeme.
    words: Vec<Word<'a>>,
    /// For each tag, its uses in the real corpus: an even draw from them follows Zipf's law.
    running_words: Vec<Vec<LexemeId>>,
    mix: WeightedIndex<u32>,
    by_pattern: [Vec<GraphId>; PATTERNS.len()],
    /// The real pairs, by the patterns of their ends.
    pairs: HashMap<[usize; 2], Vec<GraphId>>,
    /// The share of modifiers that are kept.
    kept: f64,
}

/// A rank below `count`, with a probability of about 1 / rank.
fn zipf(random: &mut Random, count: usize) -> usize {
    (count as f64).powf(random.r#gen()) as usize - 1
}

fn coined(rank: usize) -> String {
    let digits = std::iter::successors(Some(rank), |rest| Some(rest / 26).filter(|&rest| rest > 0));
    "zq".chars().chain(digits.map(|rest| char::from(b'a' + (rest % 26) as u8))).collect()
}

impl<'a> Corpus<'a> {
    pub fn new(index: &'a Index, size: Size) -> Result<Self> {
        let couples = size.eventualities / 2;
        if couples == 0 || size.pairs > couples.saturating_mul(couples) {
            return Err(
                "ask for at least 2 eventualities, and no more pairs than the square of half of them".into(),
            );
        }
        let (mut words, mut classes) = (Vec::new(), HashMap::default());
        for (id, record) in (0..).zip(index.lexemes().all()?) {
            let (lexeme, next) = (index.lexeme(LexemeId(id))?, classes.len());
            let class = matches!(lexeme.upos, Upos::Noun | Upos::Propn | Upos::Verb | Upos::Adj)
                .then(|| *classes.entry((lexeme.upos as u8, lexeme.xpos)).or_insert(next));
            words.push(Word {
                lemma: index.word_text(record.word)?,
                upos: lexeme.upos,
                xpos: lexeme.xpos,
                class,
            });
        }
        let mut running_words = vec![Vec::new(); classes.len()];
        let (mut by_pattern, mut patterns) = (PATTERNS.map(|_| Vec::new()), Vec::new());
        index.scan(Kind::Eventuality, 0..index.count(Kind::Eventuality), |id, graph| {
            let name = index.pattern(id)?;
            let pattern = PATTERNS.iter().position(|&(known, _)| known == name);
            pattern.inspect(|&pattern| by_pattern[pattern].push(id));
            patterns.push(pattern);
            for &Token { lexeme, .. } in graph.tokens() {
                words[lexeme.at()].class.inspect(|&class| running_words[class].push(lexeme));
            }
            Ok(())
        })?;
        let mut pairs = HashMap::<_, Vec<_>>::default();
        for (id, pair) in (0..).zip(index.pairs().all()?) {
            if let Some(ends) = patterns[pair.head.at()].zip(patterns[pair.tail.at()]) {
                pairs.entry(ends.into()).or_default().push(GraphId(id));
            }
        }
        let weights =
            PATTERNS.iter().zip(&by_pattern).map(|((_, rows), real)| rows * u32::from(!real.is_empty()));
        let mix =
            WeightedIndex::new(weights).map_err(|_| "the index has no eventuality of ASER's patterns")?;
        let mut corpus = Self { index, size, words, running_words, mix, by_pattern, pairs, kept: 0.0 };
        let shortest = corpus.mean_length()?;
        corpus.kept = 1.0;
        corpus.kept =
            ((MEAN_LENGTH - shortest) / (corpus.mean_length()? - shortest).max(0.01)).clamp(0.0, 1.0);
        Ok(corpus)
    }

    fn mean_length(&self) -> Result<f64> {
        const SAMPLE: usize = 4000;
        let lengths = (0..SAMPLE).map(|row| Ok(self.eventuality(row)?.tokens.len()));
        Ok(lengths.sum::<Result<usize>>()? as f64 / SAMPLE as f64)
    }

    fn random(&self, purpose: Purpose, row: usize) -> Random {
        Random::seed_from_u64(xxhash_rust::xxh3::xxh3_64(
            [self.size.seed, purpose as u64, row as u64].as_bytes(),
        ))
    }

    fn id(&self, row: usize) -> Cow<'a, str> {
        let mut digits = vec![0; 40];
        let key = self.random(Purpose::Id, row).r#gen::<[u32; 5]>();
        hex::encode_to_slice(key.as_bytes(), &mut digits).expect("20 bytes have 40 digits");
        String::from_utf8(digits).expect("digits are ASCII").into()
    }

    /// The pattern and the real eventuality behind each end, and the senses between them.
    fn couple(&self, number: usize) -> Result<([(usize, GraphId); 2], u16)> {
        let random = &mut self.random(Purpose::Couple, number);
        let patterns = [(); 2].map(|()| self.mix.sample(random));
        let Some(&id) = self.pairs.get(&patterns).and_then(|pairs| pairs.choose(random)) else {
            let any = |pattern: usize| {
                (pattern, *self.by_pattern[pattern].choose(random).expect("it has a weight"))
            };
            return Ok((patterns.map(any), 0));
        };
        let pair = self.index.pair(id)?;
        Ok(([(patterns[0], pair.head), (patterns[1], pair.tail)], pair.senses))
    }

    /// The positions that ASER would keep: the skeleton, some of its dependents, and their prepositions.
    fn cut(&self, tokens: &[Token], random: &mut Random) -> Vec<usize> {
        let is_kept = |token: &Token| match token.head() {
            Some(head) if !token.is_skeleton() => tokens[head].is_skeleton() && random.gen_bool(self.kept),
            _ => true,
        };
        let kept = tokens.iter().map(is_kept).collect_vec();
        let follows =
            |token: &Token| token.label == Dep::Case.id() && token.head().is_some_and(|head| kept[head]);
        (0..tokens.len()).filter(|&at| kept[at] || follows(&tokens[at])).collect()
    }

    pub fn eventuality(&self, row: usize) -> Result<GraphRecord<'a>> {
        let (pattern, real) = self.couple(row / 2)?.0[row % 2];
        let (random, labels) = (&mut self.random(Purpose::Eventuality, row), self.index.labels()?);
        let mut buffer = Vec::new();
        let tokens = self.index.structure(Kind::Eventuality, real, &mut buffer)?.tokens();
        let kept = self.cut(tokens, random);
        let record = |&at: &usize| {
            let token = tokens[at];
            let mut word = &self.words[token.lexeme.at()];
            if let Some(class) = word.class.filter(|_| random.gen_bool(SWAPPED)) {
                word =
                    &self.words[self.running_words[class].choose(random).expect("it holds this word").at()];
            }
            let is_coined = matches!(word.upos, Upos::Noun | Upos::Propn) && random.gen_bool(COINED);
            let lemma: Cow<'_, str> =
                if is_coined { coined(zipf(random, COINED_WORDS)).into() } else { word.lemma.into() };
            TokenRecord {
                form: lemma.clone(),
                lemma,
                upos: word.upos.name().into(),
                xpos: word.xpos.into(),
                head: token.head().and_then(|head| kept.binary_search(&head).ok()).map_or(0, |at| at + 1),
                deprel: labels.text(token.label).into(),
                skeleton: token.is_skeleton(),
                ..TokenRecord::default()
            }
        };
        Ok(GraphRecord {
            id: self.id(row),
            kind: Some(Kind::Eventuality),
            tokens: kept.iter().map(record).collect(),
            pattern: Some(PATTERNS[pattern].0.into()),
            // A Pareto tail from 2, with a mean near that of ASER 2.0 core, 11.
            frequency: Some((2.0 / random.gen_range(1e-7..1.0_f64).powf(0.84)).floor()),
            ..GraphRecord::default()
        })
    }

    /// A couple's first pair joins its ends. Its others lead to hubs, which many pairs share.
    pub fn pair(&self, row: usize) -> Result<GraphRecord<'a>> {
        let couples = self.size.eventualities / 2;
        let each = self.size.pairs.div_ceil(couples).max(2);
        let (couple, turn) = (row / each, row % each);
        let (tail, mut senses) = match turn {
            0 => (2 * couple + 1, self.couple(couple)?.1),
            _ => (2 * ((zipf(&mut self.random(Purpose::Hub, couple), couples) + turn) % couples), 0),
        };
        if senses & !Sense::CoOccurrence.bit() == 0 {
            let random = &mut self.random(Purpose::Pair, row);
            let drawn = Sense::ALL.iter().zip(SENSES).filter(|&(_, rows)| random.gen_ratio(rows, ALL_PAIRS));
            senses =
                drawn.map(|(sense, _)| sense.bit()).reduce(|a, b| a | b).unwrap_or(Sense::CoOccurrence.bit());
        }
        Ok(GraphRecord {
            kind: Some(Kind::Pair),
            head: Some(self.id(2 * couple)),
            tail: Some(self.id(tail)),
            senses: Sense::each(senses).map(|sense| (sense.name().into(), 1.0)).collect(),
            ..GraphRecord::default()
        })
    }

    /// Writes all eventualities and then all pairs, as graph JSON Lines.
    pub fn write_lines(&self, out: &mut impl Write) -> Result<()> {
        let Size { eventualities, pairs, .. } = self.size;
        let lines = |rows: &std::ops::Range<usize>| {
            let mut text = Vec::with_capacity(rows.len() * 1024);
            for row in rows.clone() {
                let graph = row
                    .checked_sub(eventualities)
                    .map_or_else(|| self.eventuality(row), |row| self.pair(row))?;
                serde_json::to_writer(&mut text, &graph)?;
                text.push(b'\n');
            }
            Ok(text)
        };
        for wave in chunks(eventualities + pairs, 1024).chunks(4 * rayon::current_num_threads()) {
            for text in wave.par_iter().map(lines).collect::<Result<Vec<_>>>()? {
                out.write_all(&text)?;
            }
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use std::path::Path;

    use aserdex::Silent;
    use aserdex::build::{BuildOptions, build};
    use aserdex::read::Input;

    use super::*;

    fn built(input: &Path, output: &Path) -> Result<Index> {
        let mut options = BuildOptions::default();
        options.domains.no_domains = true;
        Ok(build(vec![Input::Path(input.into())], output, &options, &Silent)?)
    }

    #[test]
    fn the_stream_and_the_database_hold_one_seeded_corpus_of_asers_shape() -> Result<()> {
        let folder = tempfile::tempdir()?;
        let place = |name| folder.path().join(name);
        let real = built("fixtures/demo/corpus.conllu".as_ref(), &place("real"))?;
        let corpus = |seed| Corpus::new(&real, Size { eventualities: 3001, pairs: 4000, seed });
        let lines = |seed| {
            let mut text = Vec::new();
            corpus(seed)?.write_lines(&mut text).map(|()| text)
        };
        assert!(lines(1)? == lines(1)? && lines(1)? != lines(2)?);

        std::fs::write(place("lines"), lines(1)?)?;
        crate::aser::write(&corpus(1)?, &place("database"))?;
        let indexes = [built(&place("lines"), &place("one"))?, built(&place("database"), &place("other"))?];
        for (kind, count) in [(Kind::Eventuality, 3001), (Kind::Pair, 4000)] {
            assert_eq!(indexes.each_ref().map(|index| index.count(kind)), [count; 2]);
            for id in (0..count as u32).map(GraphId) {
                assert_eq!(indexes[0].text(kind, id)?, indexes[1].text(kind, id)?);
            }
        }
        let graphs: Vec<_> =
            (0..3001).map(|id| indexes[1].decode(Kind::Eventuality, GraphId(id))).try_collect()?;
        let transitive = graphs.iter().filter(|graph| graph.pattern == Some("s-v-o")).count();
        assert!((900..1200).contains(&transitive), "{transitive}");
        let words: usize = graphs.iter().map(|graph| graph.words.len()).sum();
        // The demo's clauses are shorter than ASER's, so they keep all their direct dependents.
        assert!((12_000..18_000).contains(&words), "{words}");
        Ok(())
    }
}
