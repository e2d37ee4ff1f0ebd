//! Scores the lemmatiser against the lemmas of a treebank, ignoring case and punctuation.
//!
//! `cargo run --example lemma_accuracy -- TREEBANK...`

use std::collections::BTreeMap;

use aserdex::graph::{Batch, Upos, fold};
use aserdex::read::lemma::lemmatise;
use aserdex::read::{Input, ReadOptions, read};

fn main() -> aserdex::Result<()> {
    let inputs = std::env::args_os().skip(1).map(|path| Input::Path(path.into())).collect();
    let (mut words, mut right, mut errors) = (0, [0; 4], BTreeMap::<_, u32>::new());
    read(inputs, &ReadOptions::default(), &aserdex::Silent, Ok, |batch: Batch| {
        let tokens = batch.sentences.iter().flat_map(|sentence| &batch.records[sentence.records.clone()]);
        for gold in
            tokens.map(|token| batch.lexicon.lexeme(token.lexeme)).filter(|gold| gold.upos != Upos::Punct)
        {
            let tags = [(gold.upos, gold.xpos), (gold.upos, ""), (Upos::Missing, "")];
            let [both, upos, none] = tags.map(|(upos, xpos)| lemmatise(gold.form, upos, xpos));
            for (right, lemma) in right.iter_mut().zip([&both, &upos, &none, gold.form]) {
                *right += u32::from(fold(lemma) == fold(gold.lemma));
            }
            if fold(&both) != fold(gold.lemma) {
                *errors
                    .entry(format!("{}/{} is {}, not {both}", gold.form, gold.xpos, gold.lemma))
                    .or_default() += 1;
            }
            words += 1;
        }
        Ok(())
    })?;
    for (given, right) in ["both tags", "UPOS alone", "no tags", "the form as its lemma"].iter().zip(right) {
        println!("{given}: {:.2}% of {words} words", 100.0 * f64::from(right) / f64::from(words));
    }
    let mut errors: Vec<_> = errors.into_iter().collect();
    errors.sort_by_key(|&(_, count)| std::cmp::Reverse(count));
    errors.iter().for_each(|(error, count)| println!("{count}\t{error}"));
    Ok(())
}
