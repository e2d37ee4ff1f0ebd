//! Mined tuples as ConceptNet assertions and as Turtle.

use std::io::Write;

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::json;

use super::rows::write_json_line;
use crate::Result;
use crate::mine::Tuple;

/// Writes a line of ConceptNet's `assertions.csv` for each tuple, with its score as the weight.
pub fn write_conceptnet<'a>(
    mut out: impl Write,
    tuples: impl Iterator<Item = Result<Tuple<'a>>>,
) -> Result<()> {
    // ConceptNet leaves letters of any script as they are, so only its own separators are replaced.
    let name = |text: &str| {
        text.replace(|character: char| character.is_whitespace() || "/,[]".contains(character), "_")
    };
    for tuple in tuples {
        let Tuple { head, relation, tail, score, support, seed, .. } = tuple?;
        let (relation, head, tail) = (
            format!("/r/{}", name(relation)),
            format!("/c/en/{}", name(&head)),
            format!("/c/en/{}", name(&tail)),
        );
        write!(out, "/a/[{relation}/,{head}/,{tail}/]\t{relation}\t{head}\t{tail}\t")?;
        write_json_line(
            &mut out,
            &json!({"dataset": "/d/aserdex", "seed": seed, "support": support, "weight": score}),
        )?;
    }
    Ok(())
}

/// Writes each tuple as a triple in ConceptNet's names, and a statement about it with its score.
pub fn write_turtle<'a>(mut out: impl Write, tuples: impl Iterator<Item = Result<Tuple<'a>>>) -> Result<()> {
    const ENCODED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'_');
    let name = |text: &str| utf8_percent_encode(&text.replace(' ', "_"), ENCODED).to_string();
    writeln!(out, "@prefix c: <http://conceptnet.io/c/en/> .\n@prefix r: <http://conceptnet.io/r/> .")?;
    writeln!(
        out,
        "@prefix rdf: <http://www.w3.org/1999/02/22-rdf-syntax-ns#> .\n@prefix mined: <urn:aserdex:mined:> ."
    )?;
    for tuple in tuples {
        let Tuple { head, relation, tail, score, support, seed, .. } = tuple?;
        let (head, relation, tail) = (name(&head), name(relation), name(&tail));
        writeln!(out, "\nc:{head} r:{relation} c:{tail} .")?;
        writeln!(
            out,
            "[] a rdf:Statement ; rdf:subject c:{head} ; rdf:predicate r:{relation} ; rdf:object c:{tail} ;"
        )?;
        writeln!(out, "   mined:score {score} ; mined:support {support} ; mined:seed {seed} .")?;
    }
    Ok(())
}
