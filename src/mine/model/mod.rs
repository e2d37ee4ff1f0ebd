//! A model: a folder with editable patterns, and the seeds and ranker as mapped columns.

mod folder;
pub(super) mod forest;
mod knowledge;
mod patterns;
mod shapes;
mod verify;

use std::fs;
use std::io::Write;
use std::os::unix::fs::MetadataExt;
use std::path::Path;

pub(super) use folder::Staging;
use index_format::{Column, Folder, FolderWriter, MANIFEST, Manifest, Part};
pub(super) use knowledge::*;
pub use patterns::{Pattern, Subjects};
use serde::{Deserialize, Serialize};
pub(super) use shapes::{RelationName, Shape, Use};
use xxhash_rust::xxh3::xxh3_64;

use super::Method;
use super::gate::Gate;
use super::neural::Reranker;
use super::rank::scale::Scale;
use crate::{Error, Result};

const PATTERNS: &str = "patterns.tsv";
pub(super) const TABLES: &str = "tables";
const TREES: Part<Column<forest::Tree>> = Part::new("trees");

/// The manifest's description of a model.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Description {
    pub method: Method,
    /// Ascending.
    pub relations: Vec<String>,
    /// By relation: the number of its seeds.
    pub seeds: Vec<u32>,
    pub gate: Gate,
    pub scale: Scale,
    /// XXH3-64 of the patterns as they were learnt, by which an edit is known.
    pub patterns_digest: u64,
}

/// Learnt patterns, with the seeds and the ranker. It can be applied to any index.
pub struct Model {
    pub(super) description: Description,
    patterns: Vec<Pattern>,
    pub(super) shapes: Vec<Shape>,
    pub(super) knowledge: StoredKnowledge,
    pub(super) trees: Vec<forest::Tree>,
    pub(super) reranker: Option<Reranker>,
}

impl Model {
    /// Opens the model in a folder. Its files may be replaced or removed afterwards.
    pub fn open(directory: impl AsRef<Path>) -> Result<Self> {
        let directory = directory.as_ref();
        let identity =
            || fs::metadata(directory).map(|folder| (folder.ino(), folder.ctime(), folder.ctime_nsec())).ok();
        loop {
            let before = identity();
            let opened = Self::read(directory);
            // A `learn` that swaps the folder meanwhile leaves this with files that fail their digests.
            if opened.is_ok() || identity() == before {
                return opened;
            }
        }
    }

    /// Whether a folder has some of a model, sound or not.
    pub fn is_in(directory: &Path) -> bool {
        directory.join(TABLES).exists() || directory.join(PATTERNS).exists()
    }

    fn read(directory: &Path) -> Result<Self> {
        let (description, tables) = stored(directory)?;
        let path = directory.join(PATTERNS);
        let text = fs::read(&path).map_err(Error::io(&path))?;
        let mut model = Self::assemble(description, &tables, &path, &text)?;
        model.trees = tables.open(TREES).all()?.to_vec();
        model.reranker = Reranker::open(&tables)?;
        Ok(model)
    }

    /// A model without trees, from its tables and the patterns that were learnt.
    pub(super) fn unranked(description: Description, tables: &Folder, patterns: &[Pattern]) -> Result<Self> {
        let text = patterns::to_text(patterns)?;
        Self::assemble(
            Description { patterns_digest: xxh3_64(&text), ..description },
            tables,
            Path::new(PATTERNS),
            &text,
        )
    }

    fn assemble(description: Description, tables: &Folder, path: &Path, text: &[u8]) -> Result<Self> {
        let mut gatherer = shapes::Gatherer::default();
        let mut patterns = patterns::parse(path, text, |pattern| {
            gatherer.add(pattern, description.relation(&pattern.relation)?)
        })?;
        if description.method == Method::Default {
            patterns.iter_mut().for_each(|pattern| pattern.precision = Some(pattern.plausibility));
        }
        let knowledge = StoredKnowledge::open(tables);
        knowledge.view()?;
        Ok(Self {
            description,
            patterns,
            shapes: gatherer.finish(),
            knowledge,
            trees: Vec::new(),
            reranker: None,
        })
    }

    /// Completes the folder that `tables` is in.
    pub(super) fn save(&self, directory: &Path, tables: &FolderWriter) -> Result<()> {
        tables.write_column(TREES, &self.trees)?;
        let (path, text) = (directory.join(PATTERNS), patterns::to_text(&self.patterns)?);
        fs::File::create(&path)
            .and_then(|mut file| file.write_all(&text).and_then(|()| file.sync_all()))
            .map_err(Error::io(&path))?;
        let files = tables.sync()?.files().clone();
        Ok(Manifest { generation: TABLES.to_owned(), description: &self.description, files }
            .write(directory)?)
    }

    /// Its neural ranker, for a call that needs one.
    pub(super) fn reranker(&self) -> Result<&Reranker> {
        let cause = "the model has no neural ranker to rerank with. Learn it with --ranker neural";
        self.reranker.as_ref().ok_or_else(|| Error::Invalid(cause.into()))
    }

    /// The method that learnt it.
    pub fn method(&self) -> Method {
        self.description.method
    }

    /// Its patterns, in the order of its file.
    pub fn patterns(&self) -> &[Pattern] {
        &self.patterns
    }

    /// The relations of its seeds, ascending.
    pub fn relations(&self) -> &[String] {
        &self.description.relations
    }
}

/// What the manifest of a model's folder describes and lists.
fn stored(directory: &Path) -> Result<(Description, Folder)> {
    if !Model::is_in(directory) {
        return Err(Error::Invalid(format!(
            "{}: no model is there. `aserdex learn` makes one",
            directory.display()
        )));
    }
    let Manifest { generation, description, files } =
        Manifest::<Description>::read(directory).map_err(|error| match error {
            index_format::Error::NoIndex { .. } => {
                index_format::Error::damaged(&directory.join(MANIFEST), "it is missing")
            }
            other => other,
        })?;
    Ok((description, Folder::new(directory.join(generation), files)))
}

impl Description {
    /// The number of a relation, named in any case.
    pub fn relation(&self, name: &str) -> std::result::Result<u32, String> {
        let exact = self.relations.binary_search_by(|relation| relation.as_str().cmp(name)).ok();
        let found = exact.or_else(|| {
            self.relations.iter().position(|relation| relation.to_lowercase() == name.to_lowercase())
        });
        found.map(|at| at as u32).ok_or_else(|| {
            format!("the seeds have no relation `{name}`. They have {}", self.relations.join(", "))
        })
    }
}
