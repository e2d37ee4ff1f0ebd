//! An eventuality's discourse neighbours.

use std::collections::BTreeMap;

use itertools::Itertools;
use serde::Serialize;

use super::exact;
use crate::graph::GraphId;
use crate::query::find::Found;
use crate::{Index, Kind, Progress, Result, Sense};

/// Which neighbours to list.
#[derive(Clone, Debug, Default, clap::Args)]
pub struct RelatedOptions {
    /// Only these senses, such as Reason,Result [default: all]
    #[arg(long = "sense", value_name = "SENSE", value_delimiter = ',', value_parser = str::parse::<Sense>)]
    pub senses: Vec<Sense>,
    /// List the pairs in which it is the tail, rather than the head
    #[arg(long)]
    pub incoming: bool,
}

/// One sense of one neighbour.
#[derive(Clone, Debug, Serialize)]
pub struct Related<'a> {
    /// How the tail of the pair relates to its head.
    pub sense: Sense,
    /// How strongly.
    pub weight: f32,
    /// The neighbour.
    #[serde(flatten)]
    pub neighbour: Found<'a>,
}

/// The neighbours of the eventualities that `text` names (see [`exact`]), strongest first.
///
/// Where several have those words, their weights add up. Ties go by sense, and then by text.
///
/// ```no_run
/// use aserdex::query::aser::{RelatedOptions, related};
///
/// let index = aserdex::Index::open("aser.idx")?;
/// let options = RelatedOptions { senses: vec![aserdex::Sense::Result], incoming: false };
/// for result in related(&index, "I am hungry", &options, &aserdex::Silent)?.take(5) {
///     println!("{}", result?.neighbour.text);
/// }
/// # Ok::<(), aserdex::Error>(())
/// ```
pub fn related<'a>(
    index: &'a Index,
    text: &str,
    options: &RelatedOptions,
    notes: &dyn Progress,
) -> Result<impl Iterator<Item = Result<Related<'a>>> + use<'a>> {
    let own = exact(index, text, notes)?;
    if own.len() > 1 {
        notes.note(&format!(
            "{} eventualities have these words, and their weights are added. An id picks one",
            own.len()
        ));
    }
    let mut weights = BTreeMap::<(Sense, GraphId), f64>::new();
    for &id in &own {
        let pairs: Vec<_> = if options.incoming {
            index.pairs_to(id)?.into()
        } else {
            index.pairs_from(id)?.map(GraphId).collect()
        };
        for pair in pairs {
            let neighbour = index.pair(pair)?.other_end(id);
            for (sense, weight) in index.sense_weights(pair)? {
                if options.senses.is_empty() || options.senses.contains(&sense) {
                    *weights.entry((sense, neighbour)).or_default() += f64::from(weight);
                }
            }
        }
    }
    if weights.is_empty() && !own.is_empty() {
        let (end, other) =
            if options.incoming { ("tail", "Without --incoming") } else { ("head", "With --incoming") };
        notes.note(&format!("it is the {end} of no such pair. {other}, the other direction is listed"));
    }
    let ranked = weights.into_iter().map(|((sense, id), weight)| (weight as f32, sense, id));
    let ranked: Vec<_> = ranked.sorted_by(|a, b| b.0.total_cmp(&a.0)).collect();
    let ties: Vec<_> = ranked.chunk_by(|a, b| (a.0, a.1) == (b.0, b.1)).map(<[_]>::to_vec).collect();
    // A hub has a million neighbours of weight 1, so a tie is decoded only when the listing reaches it.
    let decoded = ties.into_iter().map(move |tie| -> Result<_> {
        let row = |(weight, sense, id)| -> Result<_> {
            Ok(Related { sense, weight, neighbour: Found::new(index, Kind::Eventuality, id)? })
        };
        let mut rows: Vec<_> = tie.into_iter().map(row).try_collect()?;
        rows.sort_by(|a, b| {
            (&a.neighbour.words, &a.neighbour.id).cmp(&(&b.neighbour.words, &b.neighbour.id))
        });
        Ok(rows)
    });
    Ok(decoded.flatten_ok())
}
