//! Labelled attachment of a parser's output, converted to UD v2, against gold trees of the same words.
//!
//! `cargo run --example attachment -- GOLD.conllu PARSED.conllu`

use std::collections::BTreeMap;

use aserdex::graph::{Batch, Dep};
use aserdex::read::{Input, ReadOptions, read};
use aserdex::{Error, Result, Silent};

/// A word's form, head and relation. Subtypes are left out, as in the CoNLL 2018 shared task.
type Word = (String, Option<usize>, Dep);

fn sentences(path: &str) -> Result<Vec<Vec<Word>>> {
    let of_batch = |batch: Batch| {
        let graphs = batch.sentences.iter().map(|sentence| batch.graph(&sentence.records));
        let words = graphs.map(|graph| {
            let tokens = graph.tokens().iter().enumerate();
            tokens
                .map(move |(at, token)| (graph.lexeme(at).form.to_owned(), token.head(), graph.dep(at)))
                .collect()
        });
        Ok(words.collect::<Vec<_>>())
    };
    let mut all = Vec::new();
    read(vec![Input::Path(path.into())], &ReadOptions::default(), &Silent, of_batch, |words| {
        all.extend(words);
        Ok(())
    })?;
    Ok(all)
}

fn main() -> Result<()> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let [gold, parsed] = &arguments[..] else { return Err(Error::Invalid("pass GOLD and PARSED".into())) };
    let (gold, parsed) = (sentences(gold)?, sentences(parsed)?);
    // Where the parser got every word right, a wrong punctuation mark can only be the conversion's.
    let words = |(gold, parsed): (&Vec<Word>, &Vec<Word>)| {
        gold.iter().zip(parsed).all(|(a, b)| a.2 == Dep::Punct || a == b)
    };
    let right = gold
        .iter()
        .zip(&parsed)
        .filter(|&pair| words(pair))
        .flat_map(|(gold, parsed)| gold.iter().zip(parsed));
    let marks: Vec<_> = right.filter(|(gold, _)| gold.2 == Dep::Punct).collect();
    let wrong = marks.iter().filter(|(gold, parsed)| gold != parsed).count();
    println!("in sentences that are otherwise right, {wrong} of {} punctuation marks differ", marks.len());

    let (gold, parsed) = (gold.concat(), parsed.concat());
    if gold.len() != parsed.len() {
        return Err(Error::Invalid("the files do not have the same words".into()));
    }
    let (mut attached, mut labelled) = (0, 0);
    let mut differences = BTreeMap::<_, Vec<usize>>::new();
    for (at, ((_, head, dep), (_, parsed_head, parsed_dep))) in gold.iter().zip(&parsed).enumerate() {
        attached += usize::from(head == parsed_head);
        if head == parsed_head && dep == parsed_dep {
            labelled += 1;
        } else {
            differences.entry((dep.name(), parsed_dep.name(), head == parsed_head)).or_default().push(at);
        }
    }
    let percent = |count: usize| 100.0 * count as f64 / gold.len() as f64;
    println!("{} words, UAS {:.1}, LAS {:.1}", gold.len(), percent(attached), percent(labelled));
    let mut differences = Vec::from_iter(differences);
    differences.sort_by_key(|(_, places)| std::cmp::Reverse(places.len()));
    for ((dep, parsed_dep, same_head), places) in differences.iter().take(20) {
        let head = if *same_head { "same head" } else { "other head" };
        println!("{:5} gold {dep}, parsed {parsed_dep}, {head}", places.len());
        for &at in places.iter().step_by(places.len().div_ceil(5)) {
            let context = (at.saturating_sub(6)..gold.len().min(at + 6))
                .map(|near| if near == at { format!("[{}]", gold[near].0) } else { gold[near].0.clone() });
            println!("        {}", context.collect::<Vec<_>>().join(" "));
        }
    }
    Ok(())
}
