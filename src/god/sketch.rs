//! The relation tables by any of subject, verb and object, as a word sketch shows them.

use fst::Automaton;
use fst::automaton::Str;
use itertools::Itertools;
use serde::Serialize;

use super::counts::{Triple, keep_best, log_dice};
use super::evidence::{Wanted, evidence};
use super::terms::{Terms, note_reading};
use crate::index::Evidence;
use crate::index::domains::{Cell, Table, Tables, TermId, VerbId};
use crate::query::words::unknown;
use crate::{Error, Index, Progress, Result};

/// Which counts to list.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum SvoTable {
    /// Triples
    #[default]
    Svo,
    /// Subjects and verbs, with or without an object
    Sv,
    /// Verbs and objects, with or without a subject
    Vo,
}

/// What comes first.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum SvoOrder {
    /// The commonest
    #[default]
    Count,
    /// The most typical
    Logdice,
}

/// Which rows to give. Whatever is not named is free.
#[derive(Clone, Debug, Default, clap::Args)]
pub struct SvoOptions {
    /// A word or a multiword term
    #[arg(long, short, value_name = "TERM")]
    pub subject: Option<String>,
    /// A verb, with its particle or preposition: eat, "consist of", "be made of"
    #[arg(long, short)]
    pub verb: Option<String>,
    /// A word or a multiword term
    #[arg(long, value_name = "TERM")]
    pub object: Option<String>,
    /// Which counts to list
    #[arg(long, value_enum, default_value_t)]
    pub table: SvoTable,
    /// What comes first
    #[arg(long, value_enum, default_value_t)]
    pub sort: SvoOrder,
    /// Leave out rows that were seen fewer than N times
    #[arg(long, default_value_t, hide_default_value = true, value_name = "N")]
    pub min_count: u64,
    /// Show up to N sentences or eventualities for each row, clearest first
    #[arg(long, default_value_t, hide_default_value = true, value_name = "N", num_args = 0..=1, default_missing_value = "3")]
    pub evidence: usize,
    /// Take words as lemmas
    #[arg(long)]
    pub exact: bool,
}

/// A row of a relation table.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[allow(missing_docs)]
pub struct SvoRow<'a> {
    /// None in [`SvoTable::Vo`].
    pub subject: Option<&'a str>,
    pub verb: &'a str,
    /// None in [`SvoTable::Sv`].
    pub object: Option<&'a str>,
    pub count: f64,
    /// For a triple, of F(s,v) with F(v,o); for a pair, of F(t) with F(v).
    pub logdice: f64,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub evidence: Vec<Evidence>,
}

/// The best `limit` rows that match, each described only when it is asked for.
///
/// ```no_run
/// use aserdex::god::{SvoOptions, svo};
///
/// let index = aserdex::Index::open("corpus.idx")?;
/// let options = SvoOptions { verb: Some("consist of".into()), ..SvoOptions::default() };
/// for row in svo(&index, &options, 10, &aserdex::Silent)? {
///     println!("{:?}", row?);
/// }
/// # Ok::<(), aserdex::Error>(())
/// ```
pub fn svo<'a>(
    index: &'a Index,
    options: &SvoOptions,
    limit: usize,
    notes: &dyn Progress,
) -> Result<impl ExactSizeIterator<Item = Result<SvoRow<'a>>> + use<'a>> {
    let table = match (options.table, &options.subject, &options.object) {
        (SvoTable::Svo, ..) => Table::Svo,
        (SvoTable::Sv, _, None) => Table::Sv,
        (SvoTable::Vo, None, _) => Table::Vo,
        _ => {
            return Err(Error::Invalid(
                "--table sv has no objects, and --table vo no subjects. Leave out --table".into(),
            ));
        }
    };
    let sketch = Sketch { index, tables: index.tables()?, table };
    let rows = match Slots::resolve(index, options, notes)? {
        Some(slots) => sketch.best(slots, options, limit, notes)?,
        None => Vec::new(),
    };
    let most_evidence = options.evidence;
    Ok(rows.into_iter().map(move |(_, triple)| sketch.describe(triple, most_evidence)))
}

/// What a query names.
#[derive(Clone, Copy)]
struct Slots {
    subject: Option<TermId>,
    verb: Option<VerbId>,
    object: Option<TermId>,
}

impl Slots {
    /// None if something is named that the tables lack.
    fn resolve(index: &Index, options: &SvoOptions, notes: &dyn Progress) -> Result<Option<Self>> {
        let terms = Terms::new(index, options.exact);
        let term = |typed: &Option<String>| {
            typed.as_deref().map(|typed| resolve_term(terms, typed, notes)).transpose()
        };
        let verb = options.verb.as_deref().map(|typed| resolve_verb(terms, typed, notes)).transpose()?;
        Ok(match (term(&options.subject)?, verb, term(&options.object)?) {
            (Some(None), ..) | (_, Some(None), _) | (.., Some(None)) => None,
            (subject, verb, object) => {
                Some(Self { subject: subject.flatten(), verb: verb.flatten(), object: object.flatten() })
            }
        })
    }
}

fn resolve_term(terms: Terms<'_>, typed: &str, notes: &dyn Progress) -> Result<Option<TermId>> {
    let index = terms.index;
    let Some(term) = terms.term(typed)? else {
        if typed.trim().contains(' ') {
            notes.note(&format!("`{typed}` is not a multiword term of this index. Try its head word alone"));
        } else {
            notes.note(&unknown(index, typed)?);
        }
        return Ok(None);
    };
    note_reading(typed, index.term_text(term)?, notes);
    let head = index.term_head(term)?;
    if term == head.into() {
        let longer = index.phrases_headed_by(head)?.into_iter();
        note_longer(longer.map(|term| Ok((index.term_frequency(term)?, index.term_text(term)?))), notes)?;
    }
    Ok(Some(term))
}

fn resolve_verb(terms: Terms<'_>, typed: &str, notes: &dyn Progress) -> Result<Option<VerbId>> {
    let (index, verb) = (terms.index, terms.verb(typed)?);
    let first = typed.split_whitespace().next().unwrap_or(typed);
    let stem = match (verb, terms.words.word(first)?) {
        (Some(verb), _) => index.verb_text(verb).inspect(|text| note_reading(typed, text, notes))?,
        (None, Some(word)) => index
            .word_text(word)
            .inspect(|_| notes.note(&format!("`{typed}` is not a verb of the relation tables")))?,
        (None, None) => return unknown(index, first).inspect(|message| notes.note(message)).map(|_| None),
    };
    let mut longer = Vec::new();
    index.verbs().search(Str::new(&format!("{stem} ")).starts_with(), |rank| longer.push(VerbId(rank)))?;
    note_longer(
        longer.into_iter().map(|verb| Ok((index.verb_frequency(verb)?, index.verb_text(verb)?))),
        notes,
    )?;
    Ok(verb)
}

/// Names the commonest longer terms or verbs, whose clauses the shorter one does not include.
fn note_longer<'a>(longer: impl Iterator<Item = Result<(f64, &'a str)>>, notes: &dyn Progress) -> Result<()> {
    const SHOWN: usize = 5;
    let mut longer: Vec<_> = longer.try_collect()?;
    longer.sort_by(|a, b| b.0.total_cmp(&a.0));
    if !longer.is_empty() {
        let shown = longer.iter().take(SHOWN).map(|(_, text)| format!("`{text}`")).join(", ");
        let rest =
            if longer.len() > SHOWN { format!(" and {} more", longer.len() - SHOWN) } else { String::new() };
        notes.note(&format!("counted apart: {shown}{rest}"));
    }
    Ok(())
}

/// Reads one table. In [`Table::Vo`] a [`Triple`]'s subject is the term of its row, the object.
struct Sketch<'a> {
    index: &'a Index,
    tables: Tables<'a>,
    table: Table,
}

impl<'a> Sketch<'a> {
    /// The terms whose rows can hold a match.
    fn terms(&self, Slots { subject, verb, object }: Slots) -> Result<Vec<TermId>> {
        let tables = &self.tables;
        match (self.table, subject, verb, object) {
            (Table::Vo, _, _, Some(term)) | (_, Some(term), ..) => Ok(vec![term]),
            (_, _, _, Some(object)) => tables.holders(Table::Svo, object.0),
            (Table::Vo, _, Some(verb), _) => tables.holders(Table::Vo, verb.0),
            (_, _, Some(verb), _) => tables.holders(Table::Sv, verb.0),
            _ => Ok((0..self.index.term_count() as u32).map(TermId).collect()),
        }
    }

    fn best(
        &self,
        slots: Slots,
        options: &SvoOptions,
        limit: usize,
        notes: &dyn Progress,
    ) -> Result<Vec<(f64, Triple)>> {
        let object = slots.object.filter(|_| self.table == Table::Svo);
        let is_match = |cell: &Cell| {
            slots.verb.is_none_or(|verb| verb == cell.verb)
                && object.is_none_or(|object| object == cell.object)
                && cell.count >= options.min_count as f64
        };
        let (mut rows, mut matches) = (Vec::new(), Vec::new());
        for subject in self.terms(slots)? {
            self.tables.each_cell(self.table, subject, |cell| {
                matches.extend(is_match(&cell).then_some(Triple { subject, cell }))
            })?;
            for triple in matches.drain(..) {
                rows.push((
                    if options.sort == SvoOrder::Count { triple.cell.count } else { self.log_dice(triple)? },
                    triple,
                ));
            }
            if rows.len() / 4 > limit.max(1 << 14) {
                keep_best(self.index, &mut rows, limit, |&row| row)?;
                notes.advance(0)?;
            }
        }
        keep_best(self.index, &mut rows, limit, |&row| row)?;
        if let (true, Table::Svo, Some(subject), Some(verb), None) =
            (rows.is_empty(), self.table, slots.subject, slots.verb, object)
            && self.tables.sv_count(subject, verb)? > 0.0
        {
            notes.note("no triple matches, but the subject does occur with the verb. --table sv counts that");
        }
        Ok(rows)
    }

    fn log_dice(&self, triple: Triple) -> Result<f64> {
        let (index, Cell { verb, count, .. }) = (self.index, triple.cell);
        if self.table != Table::Svo {
            return Ok(log_dice(count, index.term_frequency(triple.subject)?, index.verb_frequency(verb)?));
        }
        Ok(log_dice(count, triple.cell.sv_count, triple.cell.vo_count))
    }

    fn describe(&self, triple: Triple, most_evidence: usize) -> Result<SvoRow<'a>> {
        let (index, Cell { verb, count, .. }) = (self.index, triple.cell);
        let (subject, object) = match self.table {
            Table::Sv => (Some(triple.subject), None),
            Table::Vo => (None, Some(triple.subject)),
            Table::Svo => (Some(triple.subject), Some(triple.cell.object)),
        };
        Ok(SvoRow {
            subject: subject.map(|term| index.term_text(term)).transpose()?,
            verb: index.verb_text(verb)?,
            object: object.map(|term| index.term_text(term)).transpose()?,
            count,
            logdice: self.log_dice(triple)?,
            evidence: evidence(index, Wanted { subject, verb, object }, most_evidence)?,
        })
    }
}
