//! Names what a request asks for and the index lacks, with what was likely meant.

use std::collections::BTreeSet;

use itertools::Itertools;

use super::resolve::{forms, label_part, label_spread, tag_value, upos_value};
use super::{Label, Relation, Request, Search, Test, Value};
use crate::graph::{Upos, fold};
use crate::query::words::unknown;
use crate::{Index, Kind, Result, Sense};

/// A request with a long word list is not answered by as many notes.
const MAX_NOTES: usize = 10;
/// A lemma this many times rarer than the usual one of its spelling is a parser's slip, as `cells` is.
const STRAY: f64 = 100.0;

/// Labels of UD v1, spaCy and SUD, and what stands for them here.
#[rustfmt::skip]
const OTHER_SCHEMES: &[(&str, &str)] = &[
    ("dobj", "obj"), ("nsubjpass", "nsubj:pass"), ("csubjpass", "csubj:pass"), ("auxpass", "aux:pass"),
    ("neg", "advmod"), ("poss", "nmod:poss"), ("prt", "compound:prt"), ("relcl", "acl:relcl"),
    ("rcmod", "acl:relcl"), ("dative", "iobj"), ("prep", "case"), ("pobj", "1=obl|nmod"), ("agent", "obl:agent"),
    ("attr", "cop"), ("acomp", "cop"), ("oprd", "xcomp"), ("nn", "compound"), ("mwe", "fixed"), ("name", "flat"),
    ("intj", "discourse"), ("predet", "det:predet"), ("preconj", "cc:preconj"), ("subj", "nsubj"),
    ("comp:obj", "obj"), ("nmod:agent", "obl:agent"),
];

/// Other names for the columns of CoNLL-U.
const OTHER_FEATURES: &[(&str, &str)] =
    &[("pos", "upos"), ("tag", "xpos"), ("word", "form"), ("text", "form")];

impl Search<'_> {
    /// Tells the user of each word, tag, feature and label of the request that cannot match.
    pub(super) fn advise(&self) -> Result<()> {
        let (index, kind) = (self.index, self.kind);
        if index.count(kind) == 0 {
            self.progress
                .note(&format!("this index holds no graph of kind {}. See `aserdex info`", kind.name()));
            return Ok(());
        }
        let tests = || self.request.items().flat_map(|item| item.nodes()).flat_map(|node| &node.tests);
        let features = tests().map(|test| test.feature.as_str()).unique();
        let mut lacking = Vec::new();
        for feature in features.filter(|feature| !["form", "lemma", "upos"].contains(feature)) {
            if let Some(note) = missing_feature(index, feature)? {
                self.progress.note(&note);
                lacking.push(feature);
            }
        }
        let values =
            tests().filter(|test| !lacking.contains(&test.feature.as_str())).flat_map(texts).unique();
        let values = values.map(|(feature, text)| missing_value(index, feature, text));
        let labels =
            labels(&self.request).unique().map(|(part, text)| missing_label(index, kind, part, text));
        for note in labels.chain(values).filter_map(Result::transpose).take(MAX_NOTES) {
            self.progress.note(&note?);
        }
        Ok(())
    }
}

fn text(value: &Value) -> Option<&str> {
    if let Value::Text(text) = value { Some(text) } else { None }
}

fn texts(test: &Test) -> impl Iterator<Item = (&str, &str)> {
    test.condition.values().iter().filter_map(text).map(|text| (test.feature.as_str(), text))
}

/// Each label that a request spells out, and which part of a label it is, if not the whole.
fn labels(request: &Request) -> impl Iterator<Item = (Option<&str>, &str)> {
    request.items().flat_map(|item| item.links()).flat_map(|link| match &link.relation {
        Relation::Edge(Label::OneOf(values) | Label::NoneOf(values)) => {
            values.iter().filter_map(text).map(|text| (None, text)).collect()
        }
        Relation::Edge(Label::Parts(tests)) => {
            tests.iter().flat_map(texts).map(|(part, text)| (Some(part), text)).collect()
        }
        _ => Vec::new(),
    })
}

fn translated<'a>(table: &[(&str, &'a str)], typed: &str) -> Option<&'a str> {
    table.iter().find(|(other, _)| typed.eq_ignore_ascii_case(other)).map(|&(_, ours)| ours)
}

/// The known name that is fewest edits away in any case, if it is near or begins alike.
fn closest<'a>(typed: &str, known: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let typed = fold(typed);
    let scored = known.into_iter().filter_map(|name| {
        let folded = fold(name);
        let edits = strsim::osa_distance(&typed, &folded);
        let alike = typed.len().min(folded.len()) >= 3
            && (typed.starts_with(&*folded) || folded.starts_with(&*typed));
        (edits * 2 < typed.len().min(6) || alike).then_some((edits, name))
    });
    scored.min().map(|(_, name)| name)
}

fn lacks(what: &str, likely: Option<&str>) -> Option<String> {
    let advice = likely.map(|likely| format!(". Did you mean `{likely}`?")).unwrap_or_default();
    Some(format!("{what}{advice}"))
}

/// A note if no word has `xpos`, or a morphological feature.
pub(super) fn missing_feature(index: &Index, feature: &str) -> Result<Option<String>> {
    let mut known = BTreeSet::from(["form", "lemma", "upos", "xpos"]);
    for id in 0..index.tag_count()? as u32 {
        let tags = index.tags(id)?;
        if tag_value(tags, feature).is_some() {
            return Ok(None);
        }
        known.extend(tags.1.split('|').filter_map(|pair| Some(pair.split_once('=')?.0)));
    }
    let what = format!("no word in this index has the feature `{feature}`");
    if ["deprel", "dep", "label"].contains(&feature) {
        return Ok(Some(format!(
            "{what}. A label is tested on its edge, as in H -[nsubj]-> X, and its key is X.deprel"
        )));
    }
    known.remove(feature);
    let likely = translated(OTHER_FEATURES, feature).or_else(|| closest(feature, known));
    Ok(lacks(&what, likely.map(|name| name.replace('[', "__").replace(']', "")).as_deref()))
}

fn missing_value(index: &Index, feature: &str, text: &str) -> Result<Option<String>> {
    let what = format!("no word in this index has the {feature} `{}`", text.escape_debug());
    let known: BTreeSet<&str> = match feature {
        "lemma" => {
            return Ok(match (index.word(text)?, index.resolve(text)?.map(|usual| usual.word)) {
                (Some(word), Some(usual))
                    if index.word_frequency(word)? * STRAY < index.word_frequency(usual)? =>
                {
                    lacks(
                        &format!("`{text}` is hardly ever a lemma in this index"),
                        Some(index.word_text(usual)?),
                    )
                }
                (Some(_), _) => None,
                (None, Some(usual)) => lacks(&what, Some(index.word_text(usual)?)),
                (None, None) => Some(format!("the lemma {}", unknown(index, text)?)),
            });
        }
        "form" if !forms(index, &[Value::Text(text.to_owned())])?.is_empty() => return Ok(None),
        "form" => {
            return Ok(lacks(
                &what,
                index.lexemes_spelt(text)?.first().map(|&id| index.form(id)).transpose()?,
            ));
        }
        "upos" => Upos::ALL.into_iter().filter_map(upos_value).collect(),
        _ => {
            let tags = (0..index.tag_count()? as u32).map(|id| index.tags(id));
            tags.filter_map_ok(|tags| tag_value(tags, feature)).try_collect()?
        }
    };
    Ok(match closest(text, known.iter().copied()) {
        _ if known.contains(text) => None,
        None if known.len() <= Upos::ALL.len() => {
            Some(format!("{what}. It may be {}", known.iter().join(", ")))
        }
        likely => lacks(&what, likely),
    })
}

fn missing_label(index: &Index, kind: Kind, part: Option<&str>, text: &str) -> Result<Option<String>> {
    if text == "root" && part != Some("2") {
        let note = "no edge is labelled `root`, as there is no anchor node. A root X is: without { H -> X }";
        return Ok(Some(note.to_owned()));
    }
    let labels = index.labels()?;
    let shown = |label| part.map_or(Some(label), |part| label_part(label, part));
    let occurs = |kind: Kind, wanted: &dyn Fn(&str) -> bool| {
        let candidates = labels.iter().filter(|(_, label)| index.count(kind) > 0 && wanted(label));
        candidates
            .map(|(id, _)| label_spread(index, kind, id))
            .process_results(|mut spreads| spreads.any(|graphs| graphs > 0))
    };
    let is_it = |label: &str| part.map_or(Some(label), |part| label_part(label, part)) == Some(text);
    if occurs(kind, &is_it)? {
        return Ok(None);
    }
    let noun = if part == Some("2") { "subtype" } else { "label" };
    let what = format!("no {} in this index has the {noun} `{}`", kind.name(), text.escape_debug());
    if part.is_none() && occurs(kind, &|label| label_part(label, "1") == Some(text))? {
        return Ok(Some(format!("{what} without a subtype. For any subtype, write `1={text}`")));
    }
    if let Some(likely) = translated(OTHER_SCHEMES, text).filter(|_| part != Some("2")) {
        return Ok(lacks(&what, Some(likely)));
    }
    for other in Kind::ALL {
        if occurs(other, &is_it)? {
            return Ok(Some(format!("{what}. It occurs with --kind {}", other.name())));
        }
    }
    let sense = text.parse().ok().map(Sense::name).filter(|&name| name != text);
    let known = labels.iter().filter_map(|(_, label)| shown(label));
    // A real label that this corpus happens to lack is no slip of the finger.
    Ok(lacks(&what, sense.or_else(|| closest(text, known)).filter(|&likely| likely != text)))
}
