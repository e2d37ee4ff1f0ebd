//! A model's patterns, and the text file that users may edit.

use std::io::Write;
use std::path::Path;

use serde::{Deserialize, Serialize};

use crate::query::search::Request;
use crate::{Error, Result};

/// What a pair pattern asks of the subjects of its two clauses.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Subjects {
    /// Nothing.
    #[default]
    Any,
    /// That they are the same.
    Same,
    /// That they differ.
    Different,
}

/// A dependency pattern that is evidence for a relation.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Pattern {
    /// The relation.
    pub relation: String,
    /// A `search` request. Nodes `H`, `H1`, `H2`... are the head, and `T`, `T1`, `T2`... the tail.
    pub pattern: String,
    /// The paper's plausibility; by the default method, the precision.
    pub plausibility: f64,
    /// By the default method: the smoothed share of seeds among the tuples that it finds.
    pub precision: Option<f64>,
    /// Of the seeds whose two concepts it joins, the share that have this relation and direction;
    /// by the paper's method, U(P|r).
    pub uniqueness: f64,
    /// The seeds that it finds; by the paper's method, C(P|r).
    pub support: u64,
    /// For a pair pattern, what it asks of the two subjects.
    pub subjects: Subjects,
    /// A graph in which it finds a seed.
    pub example: String,
}

/// A line of the file.
#[derive(Serialize, Deserialize)]
struct Row {
    relation: String,
    plausibility: f64,
    uniqueness: Option<f64>,
    support: Option<u64>,
    subjects: Option<Subjects>,
    pattern: String,
    example: Option<String>,
}

/// The file's text. Requests are full of quotes, so nothing is quoted, and nothing holds a tab.
pub(super) fn to_text(patterns: &[Pattern]) -> Result<Vec<u8>> {
    let mut text = b"relation\tplausibility\tuniqueness\tsupport\tsubjects\tpattern\texample\n".to_vec();
    for Pattern { relation, pattern, plausibility, uniqueness, support, subjects, example, .. } in patterns {
        let (relation, subjects) =
            (relation.replace(['\t', '\r', '\n'], " "), format!("{subjects:?}").to_lowercase());
        // The brackets keep a spreadsheet from running corpus text as a formula.
        writeln!(
            text,
            "{relation}\t{plausibility}\t{uniqueness}\t{support}\t{subjects}\t{pattern}\t[{example}]"
        )?;
    }
    Ok(text)
}

/// Reads the file. `check` sees each pattern, and may refuse it with a cause.
pub(super) fn parse(
    path: &Path,
    text: &[u8],
    mut check: impl FnMut(&Pattern) -> std::result::Result<(), String>,
) -> Result<Vec<Pattern>> {
    let mut builder = csv::ReaderBuilder::new();
    let mut rows =
        builder.delimiter(b'\t').flexible(true).comment(Some(b'#')).trim(csv::Trim::All).from_reader(text);
    // The reader's own count of lines leaves out the comments and blank lines before a row.
    let refuse = |end: &csv::Position, cause: String| {
        let before = text[..end.byte() as usize].trim_ascii_end();
        Error::input(path.display(), 1 + memchr::memchr_iter(b'\n', before).count() as u64, cause)
    };
    let cause = |error: csv::Error| match error.into_kind() {
        csv::ErrorKind::Deserialize { err, .. } => {
            format!("{}. A row has the columns of the header, between tabs", err.kind())
        }
        _ => "the text is not UTF-8".to_owned(),
    };
    let header =
        rows.headers().map(|header| header.iter().map(str::to_lowercase).collect::<csv::StringRecord>());
    let header = header.map_err(|error| refuse(rows.position(), cause(error)))?;
    if let Some(missing) = ["relation", "plausibility", "pattern"]
        .into_iter()
        .find(|name| !header.iter().any(|column| column == *name))
    {
        return Err(Error::input(
            path.display(),
            1,
            format!("the header has no column `{missing}`. Columns are separated by tabs"),
        ));
    }
    let mut patterns = Vec::new();
    let mut record = csv::StringRecord::new();
    while rows.read_record(&mut record).map_err(|error| refuse(rows.position(), cause(error)))? {
        if record.iter().all(str::is_empty) {
            continue;
        }
        (record.len()..header.len()).for_each(|_| record.push_field(""));
        let row: Row =
            record.deserialize(Some(&header)).map_err(|error| refuse(rows.position(), cause(error)))?;
        let example = row.example.unwrap_or_default();
        let pattern = Pattern {
            relation: row.relation,
            pattern: row.pattern,
            plausibility: row.plausibility,
            precision: None,
            uniqueness: row.uniqueness.unwrap_or(1.0),
            support: row.support.unwrap_or(0),
            subjects: row.subjects.unwrap_or_default(),
            example: example
                .strip_prefix('[')
                .and_then(|rest| rest.strip_suffix(']'))
                .unwrap_or(&example)
                .to_owned(),
        };
        let checked = match [pattern.plausibility, pattern.uniqueness]
            .into_iter()
            .find(|share| !(0.0..=1.0).contains(share))
        {
            Some(share) => Err(format!("plausibility and uniqueness run from 0 to 1, and {share} does not")),
            None => check(&pattern),
        };
        checked.map_err(|cause| refuse(rows.position(), cause))?;
        patterns.push(pattern);
    }
    Ok(patterns)
}

/// Parses a pattern's request, with the cause of a failure on one line.
pub(super) fn request(pattern: &Pattern) -> std::result::Result<Request, String> {
    pattern.pattern.parse().map_err(|error| match error {
        Error::Request { column, cause, .. } => format!("in the pattern, at column {column}: {cause}"),
        other => other.to_string(),
    })
}
