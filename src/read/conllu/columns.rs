//! CoNLL-U Plus, whose files name their own columns.

use crate::read::chunks::lines;

const STANDARD: [&str; 10] =
    ["ID", "FORM", "LEMMA", "UPOS", "XPOS", "FEATS", "HEAD", "DEPREL", "DEPS", "MISC"];

/// Where a file keeps the ten columns of CoNLL-U.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(in crate::read) struct Columns {
    places: [Option<usize>; 10],
    pub count: usize,
}

impl Default for Columns {
    fn default() -> Self {
        Self { places: std::array::from_fn(Some), count: STANDARD.len() }
    }
}

impl Columns {
    /// Reads the value of a `# global.columns` comment.
    pub fn named(names: &[u8]) -> Self {
        let names: Vec<_> = names.split(u8::is_ascii_whitespace).filter(|name| !name.is_empty()).collect();
        let place = |wanted: &str| names.iter().position(|name| name.eq_ignore_ascii_case(wanted.as_bytes()));
        Self { places: STANDARD.map(place), count: names.len() }
    }

    /// A column that a parse needs and the file lacks.
    pub fn missing(&self) -> Option<&'static str> {
        [0, 1, 6, 7].into_iter().find(|&at| self.places[at].is_none()).map(|at| STANDARD[at])
    }

    /// The same lines in the standard columns, so that the parser has one layout to be fast on. A row
    /// of the wrong width becomes one column.
    pub fn standardise(&self, text: &[u8]) -> Vec<u8> {
        let (mut standard, mut fields) = (Vec::with_capacity(text.len()), Vec::new());
        for line in lines(text) {
            let bare = super::bare(line);
            fields.clear();
            fields.extend(bare.split(|&byte| byte == b'\t'));
            // A first column that is not ID may hold the word `#`.
            let comment = bare.starts_with(b"#") && (fields.len() != self.count || self.places[0] == Some(0));
            if bare.is_empty() || comment {
                standard.extend_from_slice(line);
            } else if fields.len() == self.count {
                for place in self.places {
                    standard.extend_from_slice(place.map_or(b"_", |place| fields[place]));
                    standard.push(b'\t');
                }
                standard.pop();
            } else {
                standard.push(b'_');
            }
            standard.push(b'\n');
        }
        standard
    }
}
