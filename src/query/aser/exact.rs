//! The eventualities that a text names.

use itertools::Itertools;
use rayon::prelude::*;
use roaring::{MultiOps, RoaringBitmap};

use super::tokens;
use crate::graph::{GraphId, WordId, fold, parse_key};
use crate::query::words::unknown;
use crate::read::lemma::candidates;
use crate::{Index, Kind, Progress, Result};

/// A typed word, and the lemmas that it may stand for.
struct Typed {
    spelling: String,
    words: Vec<WordId>,
}

impl Typed {
    fn new(index: &Index, token: &str) -> Result<Self> {
        let mut words = Vec::from_iter(index.word(token)?);
        for lexeme in index.lexemes_spelt(token)? {
            words.push(index.lexemes().get(lexeme.at())?.word);
        }
        for lemma in candidates(token) {
            words.extend(index.word(&lemma)?);
        }
        Ok(Self { spelling: fold(token).into_owned(), words: words.into_iter().unique().collect() })
    }
}

/// If an eventuality has these words in this order: how many of them it spells otherwise, as form and as lemma.
fn deviations(index: &Index, id: GraphId, typed: &[Typed]) -> Result<Option<usize>> {
    let mut buffer = Vec::new();
    let tokens = index.structure(Kind::Eventuality, id, &mut buffer)?.tokens();
    if tokens.len() != typed.len() {
        return Ok(None);
    }
    let mut deviations = 0;
    for (token, typed) in tokens.iter().zip(typed) {
        let word = index.word_of(*token)?;
        if !typed.words.contains(&word) {
            return Ok(None);
        }
        deviations += usize::from(
            index.word_text(word)? != typed.spelling && fold(index.form(token.lexeme)?) != typed.spelling,
        );
    }
    Ok(Some(deviations))
}

fn with_words(index: &Index, text: &str, notes: &dyn Progress) -> Result<Vec<GraphId>> {
    let typed: Vec<_> =
        tokens(index, text)?.into_iter().map(|token| Typed::new(index, token)).try_collect()?;
    if let Some(lacking) = typed.iter().find(|typed| typed.words.is_empty()) {
        notes.note(&unknown(index, &lacking.spelling)?);
        return Ok(Vec::new());
    }
    let holders =
        |typed: &Typed| typed.words.iter().map(|&word| index.with_word(Kind::Eventuality, word)).union();
    let holders: RoaringBitmap = typed.iter().unique_by(|typed| &typed.words).map(holders).intersection()?;
    let matching = |id| deviations(index, id, &typed).map(|count| Some((count?, id))).transpose();
    let ids: Vec<_> = holders.iter().map(GraphId).collect();
    let matches: Vec<_> =
        ids.into_par_iter().with_min_len(4096).filter_map(matching).collect::<Result<_>>()?;
    Ok(matches
        .into_iter()
        .min_set_by_key(|&(deviations, _)| deviations)
        .into_iter()
        .map(|(_, id)| id)
        .collect())
}

/// The eventuality with an id (ASER's `_id`), or else those with exactly these words, commonest first.
///
/// Words may be lemmas or inflected, and only the eventualities that spell them most alike are given.
/// `notes` hears why there is none.
///
/// ```no_run
/// use aserdex::query::aser::{Described, exact};
///
/// let index = aserdex::Index::open("aser.idx")?;
/// for id in exact(&index, "I am hungry", &aserdex::Silent)? {
///     println!("{}", Described::new(&index, id, None)?.found.frequency);
/// }
/// # Ok::<(), aserdex::Error>(())
/// ```
pub fn exact(index: &Index, text: &str, notes: &dyn Progress) -> Result<Vec<GraphId>> {
    let text = text.trim();
    if let Some(id) = index.eventuality_with_key(parse_key(text))? {
        return Ok(vec![id]);
    }
    if text.len() == 40 && text.bytes().all(|byte| byte.is_ascii_hexdigit()) {
        notes.note(&format!("no eventuality has the id {text}"));
        return Ok(Vec::new());
    }
    let ranked = |id| -> Result<_> { Ok((index.frequency(Kind::Eventuality, id)?, index.key(id)?, id)) };
    let mut found: Vec<_> = with_words(index, text, notes)?.into_iter().map(ranked).try_collect()?;
    if found.is_empty() {
        notes.note(&format!(
            "no eventuality is exactly `{text}`. `aserdex eventuality --partial` lists similar ones"
        ));
    }
    found.sort_by(|a, b| b.0.total_cmp(&a.0).then(a.1.cmp(&b.1)));
    Ok(found.into_iter().map(|(.., id)| id).collect())
}
