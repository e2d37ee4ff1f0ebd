//! An index's content as plain files, so that the peers answer from the same data.

use std::fs::File;
use std::io::{BufWriter, Write};
use std::path::Path;

use aserdex::graph::Upos;
use aserdex::index::domains::{Cell, Table, TermId};
use aserdex::{Index, Kind};
use zerocopy::IntoBytes;

use crate::Result;

/// The lemma of each lexeme, without the spaces at which a peer would cut it.
fn lexeme_lemmas(index: &Index) -> Result<Vec<String>> {
    let lexemes = index.lexemes().all()?.iter();
    lexemes.map(|lexeme| Ok(index.word_text(lexeme.word)?.replace(char::is_whitespace, "_"))).collect()
}

pub fn lemmas(index: &Index, out: &mut impl Write) -> Result<()> {
    let lemmas = lexeme_lemmas(index)?;
    Ok(index.scan(Kind::Sentence, 0..index.count(Kind::Sentence), |_, graph| {
        let words: Vec<_> = graph.tokens().iter().map(|token| &*lemmas[token.lexeme.at()]).collect();
        Ok(writeln!(out, "{}", words.join(" "))?)
    })?)
}

/// Words are numbered from 1 through the whole corpus, so that a join needs one key. A root's head is 0.
/// A word with several heads has a row for each, and only the first is marked as its own.
pub fn tokens(index: &Index, kind: Kind, out: &mut impl Write) -> Result<()> {
    let (lemmas, labels, mut first) = (lexeme_lemmas(index)?, index.labels()?, 1);
    Ok(index.scan(kind, 0..index.count(kind), |_, graph| {
        let own = graph.tokens().iter().enumerate().map(|(at, token)| (at, token.head(), token.label, true));
        let further = graph.extra_edges().map(|edge| (edge.dependent, Some(edge.head), edge.label, false));
        for (at, head, label, is_own) in own.chain(further) {
            let lexeme = graph.tokens()[at].lexeme.at();
            let (id, head, lemma) = (first + at, head.map_or(0, |at| first + at), &lemmas[lexeme]);
            let upos = Upos::from_stored(index.lexemes().get(lexeme)?.upos).name();
            writeln!(out, "{id}\t{head}\t{lemma}\t{upos}\t{}\t{is_own}", labels.text(label))?;
        }
        first += graph.tokens().len();
        Ok(())
    })?)
}

pub fn domains(index: &Index, folder: &Path) -> Result<()> {
    let create = |name| File::create(folder.join(name)).map(BufWriter::new);
    let model = index.domain_model().ok_or("the index has no domain model")?;
    let (mut terms, mut vectors, mut triples) =
        (create("terms.tsv")?, create("vectors")?, create("svo.tsv")?);
    let tables = index.tables()?;
    for &term in model.terms()? {
        writeln!(terms, "{}\t{}\t{}", term.0, index.term_text(term)?, index.term_frequency(term)?)?;
        vectors.write_all(model.vector(term)?.ok_or("a term has no vector")?.to_vec().as_bytes())?;
    }
    for subject in 0..index.term_count() as u32 {
        for Cell { object, verb, count, sv_count, vo_count, .. } in
            tables.cells(Table::Svo, TermId(subject))?
        {
            let verb = index.verb_text(verb)?;
            writeln!(triples, "{subject}\t{verb}\t{}\t{count}\t{sv_count}\t{vo_count}", object.0)?;
        }
    }
    Ok([terms, vectors, triples].iter_mut().try_for_each(Write::flush)?)
}
