//! The summary of an index as a page of text, as name-value rows, or as HTML with plots.

use std::io::Write;

use askama::Template;
use bytesize::ByteSize;
use console::{Alignment, measure_text_width, pad_str};
use indicatif::HumanCount;
use itertools::Itertools;
use serde::Serialize;
use serde_json::Value;

use crate::Result;
use crate::query::info::{Info, Tally};

/// The sources that a page of text lists; a corpus may have thousands.
const SOURCES_SHOWN: usize = 20;

/// One value of an [`Info`], under a name such as `sentences`, `model.terms` or `sources.1.digest`.
#[derive(Clone, Debug, Serialize)]
#[allow(missing_docs)]
pub struct Field {
    pub name: String,
    pub value: Value,
}

/// The values of a summary, the counts first.
pub fn fields(info: &Info) -> Result<Vec<Field>> {
    fn add(name: String, value: Value, fields: &mut Vec<Field>) {
        match value {
            Value::Object(members) => {
                members.into_iter().for_each(|(key, member)| add(format!("{name}.{key}"), member, fields));
            }
            Value::Array(items) => {
                for (number, item) in (1..).zip(items) {
                    match (item["name"].as_str(), item.get("count")) {
                        (Some(key), Some(count)) => add(format!("{name}.{key}"), count.clone(), fields),
                        // Series of numbers are for plots.
                        _ if item.is_number() => {}
                        _ => add(format!("{name}.{number}"), item, fields),
                    }
                }
            }
            Value::Null => {}
            value => fields.push(Field { name, value }),
        }
    }
    let mut record: serde_json::Map<_, _> =
        serde_json::to_value(info).and_then(serde_json::from_value).map_err(std::io::Error::from)?;
    let mut fields = Vec::new();
    let counts = ["documents", "sentences", "eventualities", "pairs", "words", "tokens"];
    let counts = counts.into_iter().filter_map(|name| record.remove_entry(name)).collect_vec();
    let (nested, flat): (Vec<_>, Vec<_>) =
        record.into_iter().partition(|(_, value)| value.is_array() || value.is_object());
    counts.into_iter().chain(flat).chain(nested).for_each(|(name, value)| add(name, value, &mut fields));
    Ok(fields)
}

/// Lines under a heading.
struct Section {
    title: &'static str,
    lines: Vec<Line>,
}

struct Line {
    name: String,
    value: String,
    remark: String,
    /// The length of its bar, in percent of the section's longest.
    bar: Option<f64>,
}

fn line(name: &str, value: impl ToString, remark: &str) -> Line {
    let name = name.replace(char::is_control, " ");
    Line { name, value: value.to_string(), remark: remark.to_owned(), bar: None }
}

fn counted(name: &str, count: u64, remark: &str) -> Line {
    line(name, HumanCount(count), remark)
}

fn size(bytes: u64) -> String {
    ByteSize(bytes).display().si().to_string()
}

fn bars(title: &'static str, tallies: &[Tally], shown: fn(u64) -> String) -> Section {
    let bar = |Tally { name, count }: &Tally| Line {
        bar: Some(100.0 * count / tallies[0].count),
        ..line(name, shown(count.round() as u64), "")
    };
    Section { title, lines: tallies.iter().map(bar).collect() }
}

fn sections(info: &Info, most_sources: usize) -> Vec<Section> {
    let (counts, domains) = (info.counts, &info.domains);
    let mut contents = vec![
        counted("documents", counts.documents, ""),
        counted("sentences", counts.sentences, ""),
        counted("eventualities", counts.eventualities, ""),
        counted("pairs", counts.pairs, ""),
        counted("words", counts.words, "distinct lemmas"),
        counted("tokens", counts.tokens, "in the sentences"),
        counted("multiword terms", domains.phrases, ""),
    ];
    if info.min_frequency > 0 {
        contents.push(counted("min frequency", info.min_frequency, "rarer eventualities were left out"));
    }
    let tables = vec![
        counted("sv", domains.sv, "subject-verb rows"),
        counted("vo", domains.vo, "verb-object rows"),
        counted("svo", domains.svo, "triples"),
        counted("verbs", domains.verbs, "with their particles and prepositions"),
    ];
    let model = match &domains.model {
        None => vec![line("none", "", "built with --no-domains")],
        Some(model) => vec![
            counted("terms", model.terms, &format!("of frequency above {}", domains.term_cutoff)),
            counted("capped terms", model.capped_terms, "as frequent, but past the cap on terms"),
            counted("dimensions", model.dimensions, ""),
            counted("contexts", model.contexts, &model.context_kind),
            counted("window", model.window.into(), ""),
            line("weighting", &model.weighting, ""),
            line("sample", format!("{:.1}%", 100.0 * model.sampled), "of the corpus"),
        ],
    };
    let sources = info.sources.iter().take(most_sources);
    let mut sources = sources
        .map(|file| line(&file.name, size(file.bytes), &format!("xxh3 {}, {}", file.digest, file.kind)))
        .collect_vec();
    if info.sources.len() > most_sources {
        let more = format!("and {} more", info.sources.len() - most_sources);
        sources.push(line(&more, "", "--format jsonl lists all"));
    }
    let count = |count| HumanCount(count).to_string();
    let mut sections = vec![
        Section { title: "Contents", lines: contents },
        Section { title: "Relation tables", lines: tables },
        Section { title: "Domain model", lines: model },
        bars("Space by part", &info.parts, size),
        bars("Commonest words", &info.commonest_words, count),
        bars("Commonest labels, by graphs", &info.commonest_labels, count),
        bars("Commonest patterns, by eventualities", &info.commonest_patterns, count),
        bars("Commonest senses, by pairs", &info.commonest_senses, count),
        Section { title: "Sources", lines: sources },
    ];
    sections.retain(|section| !section.lines.is_empty());
    sections
}

/// Writes the summary for a terminal.
pub fn write_text(mut out: impl Write, info: &Info) -> Result<()> {
    writeln!(out, "{}: {}, format {}", info.path, size(info.bytes), info.format)?;
    for Section { title, lines } in sections(info, SOURCES_SHOWN) {
        writeln!(out, "\n{title}")?;
        if title.starts_with("Commonest") {
            let items = lines.iter().map(|line| format!("  {} ({})", line.name, line.value)).collect_vec();
            let width = items.iter().map(|item| measure_text_width(item)).max().unwrap_or(1);
            for row in items.chunks((100 / width).max(1)) {
                let row = row.iter().map(|item| pad_str(item, width, Alignment::Left, None)).join("");
                writeln!(out, "{}", row.trim_end())?;
            }
            continue;
        }
        let width = lines.iter().map(|line| measure_text_width(&line.name)).fold(16, usize::max);
        for Line { name, value, remark, .. } in &lines {
            let text = format!("  {} {value:>13}  {remark}", pad_str(name, width, Alignment::Left, None));
            writeln!(out, "{}", text.trim_end())?;
        }
    }
    Ok(())
}

/// A curve in a box of 360 by 180, with the places and texts of each axis's marks.
struct Plot {
    title: &'static str,
    points: String,
    marks: [Vec<(f64, String)>; 2],
}

impl Plot {
    /// On logarithmic axes the points are given as logarithms.
    fn new(title: &'static str, points: Vec<[f64; 2]>, logarithmic: bool) -> Self {
        let ends = [0, 1].map(|axis| points.iter().map(|point| point[axis]).fold(1.0, f64::max));
        let place = |axis: usize, value: f64| {
            let share = value.max(0.0) / ends[axis];
            ([3600.0 * share, 1800.0 * (1.0 - share)][axis]).round() / 10.0
        };
        let marks = [0, 1].map(|axis| {
            let magnitude = if logarithmic { 1.0 } else { 10_f64.powf((ends[axis] / 2.0).log10().floor()) };
            let step = magnitude.max(1.0) * (ends[axis] / magnitude.max(1.0) / 6.0).ceil();
            let values = (0..=6).map(|mark| f64::from(mark) * step).filter(|&value| value <= ends[axis]);
            let text =
                |value| HumanCount(if logarithmic { 10_f64.powf(value) } else { value }.round() as u64);
            values.map(|value| (place(axis, value), text(value).to_string())).collect()
        });
        let points = points.iter().map(|&[x, y]| format!("{},{}", place(0, x), place(1, y))).join(" ");
        Self { title, points, marks }
    }
}

#[derive(Template)]
#[template(path = "render/info.html")]
struct Page<'a> {
    info: &'a Info,
    size: String,
    plots: Vec<Plot>,
    sections: Vec<Section>,
}

/// Writes the summary as a page that loads nothing.
pub fn write_html(mut out: impl Write, info: &Info) -> Result<()> {
    let frequencies = (0..).zip(&info.frequency_by_doubling_rank);
    let frequencies = frequencies.map(|(power, count)| [f64::from(power) * 2_f64.log10(), count.log10()]);
    let values = (1..).zip(&info.singular_values).map(|(number, &value)| [f64::from(number), value.into()]);
    let mut plots = vec![
        Plot::new("Word frequencies, by rank", frequencies.collect(), true),
        Plot::new("Singular values, by dimension", values.collect(), false),
    ];
    plots.retain(|plot| !plot.points.is_empty());
    Ok(Page { info, size: size(info.bytes), plots, sections: sections(info, usize::MAX) }
        .write_into(&mut out)?)
}
